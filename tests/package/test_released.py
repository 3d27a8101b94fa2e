"""What release 1.0.0 offered to sites. Every later build must pass: add to this file, and change nothing in it."""
import re

FILES = """
etc/ib-ready.conf
usr/bin/ib-ready
**/lib/systemd/system/ib-ready.service
**/lib/systemd/system/ib-ready-monitor.service
usr/share/ib-ready/ib-ready.conf
usr/share/ib-ready/ib-ready.rules.yml
usr/share/ib-ready/ib_ready.nhc
usr/share/ib-ready/slurm-health-check
usr/share/ib-ready/slurmd-strict.conf
usr/share/ib-ready/slurmd-wait.conf
""".split()

CODES = """
ready no-infiniband no-adapter too-few-ports disabled no-link no-driver unreadable stalled port-down no-sm not-active
slow-link slow-pcie small-mtu no-pkey no-interface no-carrier no-address sm-silent unreachable wrong-neighbor
link-errors settling no-access unsupported
adapter-seen adapter-renamed adapter-gone link-up port-state port-active link-lost link-returned lid-changed sm-changed
rate-changed errors-rose link-flapped suppressed
""".split()


def test_units_and_files_that_sites_name(unpacked):
    assert [name for name in FILES if not list(unpacked.glob(name))] == []


def test_reasons_and_journal_events(unpacked):
    """tests/unit holds the catalog to the codes that the program has."""
    catalog = (unpacked / "usr/lib/systemd/catalog/ib-ready.catalog").read_text()
    assert set(CODES) <= set(re.findall(r"(?m)^# (\S+)\n-- ", catalog))
