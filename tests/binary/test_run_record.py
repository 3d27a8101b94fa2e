"""What /run/ib-ready carries from one run to the next."""
import pytest

from support.metrics import samples
from support.sysfs import ACTIVE, ETHERNET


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
