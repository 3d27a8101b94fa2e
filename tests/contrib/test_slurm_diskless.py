"""After a reboot of a diskless node, the reason in Slurm is the only record of what has worked."""
import contextlib

import pytest

from contrib.node import UNDRAIN, Node
from support.sandbox import Sandbox, privilege_to_mount
from support.sysfs import ACTIVE, POLLING


@pytest.fixture
def sandbox(tmp_path, binary, tree):
    with privilege_to_mount() as privilege:
        with contextlib.closing(Sandbox(tmp_path / "root", binary, tree.root, privilege)) as sandbox:
            yield sandbox


@pytest.fixture
def node(tmp_path, sandbox):
    """The scripts share /run/ib-ready with an ib-ready that keeps its records."""
    command = ["env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", *sandbox.cli().command]
    with contextlib.closing(Node(tmp_path / "node", command, sandbox.path("/run/ib-ready"))) as node:
        yield node


@pytest.fixture
def reboot(sandbox):
    def lose_all_records():
        sandbox.reboot()
        sandbox.path("/var/lib/ib-ready/worked").unlink()
    return lose_all_records


def lose_last_of(count, node, tree):
    tree.rails(*[ACTIVE] * count, stem="ibrail")
    assert node.check("IDLE") == []
    tree.set(f"ibrail{count - 1}", POLLING)
    node.check()
    assert node.record[1].endswith(f"({count - 1}/{count} ports ready) [ib-ready]")


def test_a_node_that_comes_back_with_7_of_8_ports_stays_drained(node, tree, reboot):
    lose_last_of(8, node, tree)
    for _ in range(2):
        reboot()
        assert (node.check(), node.status) == ([], 0)
    tree.set("ibrail7", ACTIVE)
    assert node.check() == [UNDRAIN]


def test_a_node_that_comes_back_without_its_adapter_stays_drained(node, tree, reboot):
    lose_last_of(1, node, tree)
    tree.unplug("ibrail0")
    for _ in range(2):
        reboot()
        node.check()
        assert node.record[0] == "IDLE+DRAIN" and node.record[1].startswith("no-adapter: ibrail0:1 ")


@pytest.mark.parametrize("is_checked_first", [False, True])
def test_forget_returns_the_node(node, tree, sandbox, reboot, is_checked_first):
    lose_last_of(8, node, tree)
    reboot()
    if is_checked_first:
        assert node.check() == []
    assert sandbox.cli().run("--forget").code == 0
    assert node.check() == [UNDRAIN]


@pytest.mark.parametrize("has_rebooted", [False, True])
def test_ignoring_the_only_port_returns_the_node(node, tree, sandbox, reboot, has_rebooted):
    lose_last_of(1, node, tree)
    if has_rebooted:
        reboot()
        assert node.check() == []
    sandbox.write("/etc/ib-ready.conf", "[Gate]\nIgnore=ibrail0\n")
    assert node.check() == [UNDRAIN]


def test_a_persons_reason_is_not_taken_for_a_record(node, tree, sandbox):
    tree.rails(ACTIVE, POLLING, stem="ibrail")
    assert node.check("IDLE+DRAIN", "no-link: ibrail1:1 has no link to a switch (1/2 ports ready)") == []
    assert sandbox.cli().outcome() == "ready"


def test_invalid_settings_after_the_reboot_do_not_erase_the_count(node, tree, sandbox, reboot):
    lose_last_of(8, node, tree)
    reboot()
    sandbox.write("/etc/ib-ready.conf", "typo")
    node.check()
    reboot()
    sandbox.write("/etc/ib-ready.conf", "")
    node.check()
    assert node.record[0] == "IDLE+DRAIN" and "(7/8 ports ready)" in node.record[1]
