"""What /run/ib-ready carries from one run to the next."""
import pytest

from support.metrics import samples
from support.sysfs import ACTIVE, ETHERNET, OTHER_NETWORK_CLASS, POLLING

ALL = "--min-ports=all"


@pytest.mark.parametrize("port, expected", [(ACTIVE, "no-adapter"), (ETHERNET, "no-infiniband")])
def test_adapter_that_fell_off_the_bus(sandbox, tree, port, expected):
    tree.add("ibrail0", port)
    assert sandbox.cli().run().code == 0
    tree.unplug("ibrail0")
    assert sandbox.cli().outcome() == expected
    assert sandbox.cli(privileged=False).outcome() == expected
    assert sandbox.cli().outcome("--infiniband=off") == "no-infiniband"


def test_sysfs_root_neither_writes_nor_reads_the_record(sandbox, tree):
    tree.add("ibrail0", ACTIVE)
    ib = sandbox.cli()
    assert ib.run("--sysfs-root=/sys").code == 0
    assert not sandbox.path("/run/ib-ready").exists()
    assert ib.outcome() == "ready"
    tree.unplug("ibrail0")
    assert ib.outcome("--sysfs-root=/sys") == "no-infiniband"


def test_later_runs_keep_the_length_of_the_boots_wait(sandbox, tree, notify):
    tree.add("ibrail0", ACTIVE)
    ib = sandbox.cli()

    def boot_wait():
        return samples(ib.run("--check", "--format=prometheus").out).get("ib_ready_boot_wait_seconds")

    assert boot_wait() is None
    assert ib.run("--settle=200ms", env=notify.env).code == 0
    first = boot_wait()
    assert first >= 0.2
    assert ib.run(env=notify.env).code == 0
    assert boot_wait() == first


def test_damaged_record_does_not_fail_a_healthy_host(sandbox, tree, notify):
    tree.add("ibrail0", ACTIVE)
    ib = sandbox.cli()
    assert ib.run(env=notify.env).code == 0
    for file in sandbox.path("/run/ib-ready").iterdir():
        file.write_bytes(bytes(range(256)) * 4)
    assert ib.outcome() == "ready"


@pytest.fixture
def seen(sandbox, tree):
    """ib-ready on a host where it has seen two rails."""
    tree.add("ibrail0", ACTIVE, address="0000:10:00.0")
    tree.add("ibrail1", ACTIVE, address="0000:11:00.0")
    ib = sandbox.cli()
    assert ib.outcome(ALL) == "ready"
    return ib


def line(ib, *flags):
    """Of a check for all ports. It must not change once the first check has updated the record."""
    first, second = ib.run("--check", ALL, *flags), ib.run("--check", ALL, *flags)
    assert first == second
    return first.out.strip()


def test_rail_that_returns_as_ethernet_is_missed(seen, sandbox, tree):
    tree.set("ibrail1", ETHERNET)
    assert seen.outcome(ALL) == sandbox.cli(privileged=False).outcome(ALL) == "too-few-ports"
    assert "ibrail1:1" in line(seen) and "Ethernet" in line(seen)
    assert seen.outcome("--min-ports=1") == seen.outcome(ALL, "--ignore=ibrail1") == "ready"
    tree.set("ibrail0", ETHERNET)
    assert seen.outcome() == "no-adapter" and "Ethernet" in seen.run("--check").out
    for name in "ibrail0", "ibrail1":
        tree.set(name, {**ACTIVE, "link_layer": "InfiniBand"})
    assert line(seen) == "ready: 2/2 ports"


@pytest.mark.parametrize("mode, expected", [("auto (eth)", "ready"), ("eth", "too-few-ports")])
def test_a_wait_lets_an_mlx4_port_sense_ethernet(sandbox, tree, mode, expected):
    tree.add("ibcard0", ACTIVE, ACTIVE, address="0000:03:00.0", driver="mlx4_core", pci_class=OTHER_NETWORK_CLASS)
    tree.function("0000:03:00.0", OTHER_NETWORK_CLASS, files={"mlx4_port1": "auto (ib)", "mlx4_port2": "auto (ib)"})
    assert sandbox.cli().outcome(ALL) == "ready"
    tree.function("0000:03:00.0", OTHER_NETWORK_CLASS, files={"mlx4_port2": mode})
    tree.set("ibcard0", ETHERNET, 2)
    assert sandbox.cli().run("--timeout=0", ALL).out.startswith(expected)


@pytest.mark.parametrize("buses", [(20, 21), (11, 12), (11, 10)], ids=["moved", "shifted", "swapped"])
def test_renumbering_is_no_loss_and_a_later_loss_has_the_new_address(seen, tree, buses):
    tree.unplug("ibrail0")
    tree.unplug("ibrail1")
    for index, bus in enumerate(buses):
        tree.add(f"ibrail{index}", ACTIVE, address=f"0000:{bus}:00.0", serial=index + 1)
    assert line(seen) == "ready: 2/2 ports"
    tree.unplug("ibrail1")
    assert line(seen).startswith(f"too-few-ports: ibrail1:1 at 0000:{buses[1]}:00.0")


def test_adapter_that_takes_the_address_of_a_lost_one_does_not_hide_the_loss(seen, tree):
    tree.unplug("ibrail0")
    tree.unplug("ibrail1")
    tree.add("ibrail1", ACTIVE, address="0000:10:00.0", serial=2)
    assert line(seen).startswith("too-few-ports: ibrail0:1") and line(seen).endswith("(1/2 ports ready)")


def test_replaced_card_is_no_loss(seen, tree):
    tree.unplug("ibrail1")
    assert seen.outcome(ALL) == "too-few-ports"
    tree.add("ibrail2", ACTIVE, address="0000:11:00.0")
    assert line(seen) == "ready: 2/2 ports"


@pytest.mark.parametrize("flags", [[], ["--ignore=ibspare"]], ids=["counted", "ignored"])
def test_lost_port_goes_by_its_last_name(seen, tree, flags):
    tree.rename("ibrail1", "ibspare")
    assert seen.outcome(ALL, *flags) == "ready"
    tree.unplug("ibspare")
    assert line(seen, "--ignore=ibspare") == "ready: 1/1 ports"
    assert flags or line(seen, "--ignore=ibrail1").startswith("too-few-ports: ibspare:1")


@pytest.mark.parametrize("guid, expected", [
    ("0x0200000000000200", "ready"), ("0x0200000000000201", "ready"), ("0x0200000000000300", "too-few-ports"),
], ids=["node", "port", "another"])
def test_lost_port_can_be_ignored_by_guid(seen, tree, guid, expected):
    tree.unplug("ibrail1")
    assert seen.outcome(ALL, f"--ignore=guid:{guid}") == expected


@pytest.fixture
def full_run(sandbox, tree):
    tree.add("ibrail0", ACTIVE)
    return sandbox.cli("mount -n -t tmpfs -o size=1 none run", "echo >run/filler")


@pytest.mark.parametrize("mode", ["--check", "--settle=200ms"])
def test_full_run_is_reported_once_and_leaves_the_verdict_alone(full_run, notify, mode):
    result = full_run.run(mode, env=notify.env)
    assert (result.code, result.out) == (0, "ready: 1/1 ports\n")
    assert ["/run/ib-ready" in each for each in result.err.splitlines() if "No space left" in each] == [True]


def test_monitor_reports_a_full_run_once_and_still_misses_a_port(full_run, tree, notify):
    monitor = full_run.start("--monitor", "--interval=20ms", ALL, env=notify.env)
    notify.await_status("ready: 1/1")
    tree.add("ibrail1", ACTIVE)
    notify.await_status("ready: 2/2")
    tree.unplug("ibrail1")
    notify.await_status("too-few-ports: ")
    assert monitor.err.count("No space left") == 1


@pytest.mark.parametrize("closed", ["", "seen"], ids=["folder", "file"])
def test_record_that_cannot_be_read_is_no_pass_and_hides_no_fault(seen, sandbox, tree, closed):
    user = sandbox.cli(privileged=False)
    sandbox.path(f"/run/ib-ready/{closed}").chmod(0)
    assert user.outcome(ALL) == "no-access" and "/run/ib-ready/seen" in user.run("--check").out
    assert user.outcome("--infiniband=off") == "no-infiniband"
    tree.set("ibrail0", POLLING)
    assert user.outcome(ALL) == "no-link"
    tree.unplug("ibrail0")
    tree.unplug("ibrail1")
    assert user.outcome() == "no-adapter"
    for record in "/run/ib-ready/worked", "/var/lib/ib-ready/worked":
        sandbox.path(record).unlink()
    assert user.run("--check", "--format=nagios").out.startswith("IB UNKNOWN - no-access: ")
