"""NVSwitch management functions, which only their vital product data gives away."""
import os

import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING, replace, vpd


def add_slot(tree, *, marked, functions=4):
    """Adds ACTIVE functions on one slot, of which the last may carry the mark, and returns their VPD files."""
    files = []
    for index in range(functions):
        tree.add(f"ibslot{index}", ACTIVE, address=f"0000:05:00.{index}")
        files.append(tree.pci(f"0000:05:00.{index}") / "vpd")
        replace(files[-1], vpd("MLX:SMDL=SW_MNG" if marked and index == functions - 1 else "MLX:MODL=CX755106A"))
    return files


def deny(files):
    for file in files:
        file.chmod(0)


@pytest.mark.parametrize("functions", [1, 2, 4])
def test_one_mark_takes_out_the_whole_slot(ib, tree, functions):
    add_slot(tree, marked=True, functions=functions)
    assert ib.outcome() == "no-infiniband"
    tree.add("mlx5_0", POLLING)
    report = ib.check()
    assert [port["reason"] for port in report["ports"]] == ["management"] * functions + ["no-link"]
    assert report["reason"] == "no-link"


@pytest.mark.parametrize("content", [b"", b"\xff" * 256, b"\x90\xff\xffVA", vpd("MLX:MODL=CX7")[:-1]])
@pytest.mark.parametrize(("functions", "outcome"), [(2, "ready"), (4, "unreadable")])
def test_damaged_vpd_holds_back_only_a_slot_like_a_bridge(ib, tree, content, functions, outcome):
    for file in add_slot(tree, marked=False, functions=functions):
        replace(file, content)
    assert ib.outcome() == outcome


def test_unmarked_vpd_leaves_four_functions_counted(ib, tree):
    add_slot(tree, marked=False)
    assert ib.check()["ready_ports"] == 4


def test_a_wait_reads_it_once(ib, tree, notify, opens):
    reads = [opens(file) for file in add_slot(tree, marked=False)]
    tree.add("mlx5_0", INIT)
    looks = opens(tree.port("mlx5_0") / "state")
    wait = ib.start("--min-ports=all", env=notify.env)
    looks.await_more()
    tree.set("mlx5_0", ACTIVE)
    assert wait.finish().code == 0
    assert [each.count() for each in reads] == [1] * 4


@pytest.mark.parametrize("port, flags", [(ETHERNET, []), (ACTIVE, ["--ignore=mlx5_0"]), (ACTIVE, ["--infiniband=off"])])
def test_not_read_where_it_cannot_change_the_verdict(ib, tree, opens, port, flags):
    tree.add("mlx5_0", port, address="0000:03:00.0")
    replace(tree.pci("0000:03:00.0") / "vpd", vpd("MLX:MODL=CX7"))
    reads = opens(tree.pci("0000:03:00.0") / "vpd")
    assert ib.run("--check", *flags).code == 0
    assert reads.count() == 0


def test_stuck_vpd_is_no_pass(ib, tree, notify):
    marked = add_slot(tree, marked=True)[-1]
    marked.unlink()
    os.mkfifo(marked)
    assert ib.run("--timeout=300ms", "--infiniband=required", env=notify.env).code == 1
    assert not notify.ready()


@pytest.mark.parametrize("marked, expected", [(True, "no-link"), (False, "ready")])
def test_root_reads_it_once_a_boot_and_users_get_the_same_verdict(sandbox, tree, opens, marked, expected):
    files = add_slot(tree, marked=marked)
    tree.add("ibrail0", POLLING)
    reads = opens(files[-1])
    root, user = sandbox.cli("umask 077"), sandbox.cli(privileged=False)
    assert [root.outcome(), root.outcome()] == [expected] * 2
    assert reads.count() == 1
    record = sandbox.path("/run/ib-ready")
    assert record.stat().st_mode & 0o007 == 0o005
    assert {file.stat().st_mode & 0o006 for file in record.iterdir()} == {0o004}
    deny(files)
    assert user.outcome() == expected


@pytest.mark.parametrize("functions, expected", [(4, "no-access"), (3, "ready"), (1, "ready")])
def test_user_without_a_record(sandbox, tree, functions, expected):
    deny(add_slot(tree, marked=False, functions=functions))
    assert sandbox.cli(privileged=False).outcome() == expected


def test_user_without_a_record_passes_on_a_port_that_is_beyond_doubt(sandbox, tree):
    deny(add_slot(tree, marked=True))
    tree.add("ibrail0", ACTIVE)
    assert sandbox.cli(privileged=False).check()["message"] == "ready: 1/1 ports"


def test_an_adapter_that_hangs_on_its_vpd_and_then_vanishes_is_missed(ib, tree, notify):
    tree.add("mlx5_0", ACTIVE, address="0000:3b:00.0")
    os.mkfifo(tree.pci("0000:3b:00.0") / "vpd")
    ib.start(env=notify.env)
    notify.await_status("stalled: ")
    tree.unplug("mlx5_0")
    notify.await_status("no-adapter: ")
    assert not notify.ready()


@pytest.mark.parametrize("marked", [True, False], ids=["now for management", "now ordinary"])
@pytest.mark.parametrize("change", ["other GUID", "new function"])
def test_finding_is_not_believed_of_another_adapter_at_that_address(sandbox, tree, marked, change):
    add_slot(tree, marked=not marked, functions=1)
    tree.add("ibrail0", INIT)
    ib = sandbox.cli()
    assert ib.outcome() == ("ready" if marked else "no-sm")
    function = tree.pci("0000:05:00.0")
    tree.unplug("ibslot0")
    if change == "new function":
        function.rename(tree.root / "gone")
    tree.add("ibslot0", ACTIVE, address=function.name, serial=1 if change == "new function" else None)
    replace(function / "vpd", vpd("MLX:SMDL=SW_MNG" if marked else "MLX:MODL=CX755106A"))
    assert ib.run("--check").code == (1 if marked else 0)


def test_user_does_not_pass_on_the_record_of_other_adapters(sandbox, tree):
    add_slot(tree, marked=False)
    assert sandbox.cli().outcome() == "ready"
    for index in range(4):
        tree.unplug(f"ibslot{index}")
    deny(add_slot(tree, marked=True))
    assert sandbox.cli(privileged=False).outcome() == "no-access"
