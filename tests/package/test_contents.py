"""What every package holds, beside the files of test_released.py."""
import configparser
import gzip
import os
import re
import sys
from pathlib import Path

from support.process import run

TESTS = Path(__file__).parents[1]

FILES = """
usr/lib/systemd/catalog/ib-ready.catalog
usr/libexec/ib-ready/slurm/check.sh
usr/libexec/ib-ready/slurm/client.sh
usr/libexec/ib-ready/slurm/drain.sh
usr/libexec/ib-ready/slurm/log.sh
usr/libexec/ib-ready/slurm/node.sh
usr/libexec/ib-ready/slurm/site_check.sh
usr/share/bash-completion/completions/ib-ready
usr/share/ib-ready/storage.conf
usr/share/man/man5/ib-ready.conf.5.gz
usr/share/man/man8/ib-ready.8.gz
usr/share/man/man8/ib-ready-diag.8.gz
var/lib/ib-ready
""".split()

SCRIPTS = """
usr/libexec/ib-ready/hold
usr/libexec/ib-ready/leftovers
usr/libexec/ib-ready/mounts
usr/libexec/ib-ready/slurm/follow-monitor
usr/libexec/ib-ready/slurm/refuse-job
usr/share/ib-ready/slurm-health-check
usr/share/ib-ready/slurm-prolog
""".split()


def test_the_files_are_in_place(unpacked):
    assert [name for name in FILES if not list(unpacked.glob(name))] == []
    assert [name for name in SCRIPTS if not os.access(unpacked / name, os.X_OK)] == []
    assert list((unpacked / "var/lib/ib-ready").iterdir()) == []


def test_the_manual_and_the_catalog_explain_each_reason(unpacked):
    reasons = configparser.ConfigParser(interpolation=None)
    reasons.read_string((TESTS.parent / "src/model/reasons.ini").read_text())
    manual = gzip.decompress((unpacked / "usr/share/man/man8/ib-ready.8.gz").read_bytes()).decode()
    catalog = (unpacked / "usr/lib/systemd/catalog/ib-ready.catalog").read_text()
    for code in reasons.sections():
        assert f"\n\\fB{code}\\fR\n" in manual.replace("\\-", "-")
        assert f"\n-- {reasons[code]['id']}\nSubject: {reasons[code]['subject']}\n" in catalog


def test_nothing_is_switched_on_for_another_program(unpacked):
    assert sorted(path.name for path in unpacked.glob("etc/**/*")) == ["ib-ready.conf", "ib-ready.conf.d"]
    assert sorted(path.name for path in unpacked.glob("**/lib/systemd/system/*")) == [
        "ib-ready-monitor.service", "ib-ready-mounts.service", "ib-ready-retry.service", "ib-ready-slurm.service",
        "ib-ready-strict@.service", "ib-ready-wait@.service", "ib-ready.service"]


def test_units_and_scripts_call_the_packaged_program(unpacked):
    share, libexec = unpacked / "usr/share/ib-ready", unpacked / "usr/libexec/ib-ready"
    for path in share / "slurm-prolog", share / "ib_ready.nhc", libexec / "hold", libexec / "slurm/check.sh":
        assert "/usr/bin/ib-ready" in path.read_text(), path
    for path in share / "slurm-health-check", libexec / "slurm/follow-monitor", libexec / "slurm/refuse-job":
        assert "source '/usr/libexec/ib-ready/slurm/check.sh'" in path.read_text(), path
    for path in unpacked.glob("**/*.service"):
        program = re.search(r"(?m)^ExecStart=/(\S+)", path.read_text())[1]
        assert os.access(unpacked / program, os.X_OK), path


def test_the_program_does_its_main_job(unpacked):
    result = run([sys.executable, TESTS / "package/main_job.py", unpacked / "usr/bin/ib-ready"],
                 {"PYTHONPATH": str(TESTS)}, timeout=120)
    assert result.code == 0, result.err


def test_a_new_user_gets_the_current_settings_file(unpacked):
    assert (unpacked / "etc/ib-ready.conf").read_text() == (TESTS.parent / "conf/ib-ready.conf").read_text()


def test_the_shipped_settings_are_valid(unpacked, tree):
    result = run([unpacked / "usr/bin/ib-ready", "--check", tree.flag, f"--config={unpacked}/etc/ib-ready.conf"])
    assert (result.code, result.err) == (0, "")
