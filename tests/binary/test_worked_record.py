"""What /var/lib/ib-ready carries from one boot to the next, what it must not, and --forget."""
import os
import random
import shutil
import time

import pytest

from support.cli import Cli
from support.sysfs import ACTIVE, ETHERNET, POLLING
from support.waiting import SLACK

STORED, IN_RUN = "/var/lib/ib-ready/worked", "/run/ib-ready/worked"
UUID, OTHER_UUID = "4c4c4544-0042-3510-8052-b4c04f4e3231", "4c4c4544-0042-3510-8052-b4c04f4e3232"
SLOW = {**ACTIVE, "rate": "50 Gb/sec (1X HDR)"}
READ_ONLY_VAR = "mount -n --bind var var && mount -n -o remount,bind,ro var"
UNMOUNTED_VAR = "mount -n -t tmpfs none var"


@pytest.fixture
def fresh(sandbox, tree):
    """Two rails and a port without a cable, which ib-ready has never seen."""
    tree.uuid(UUID)
    tree.rails(ACTIVE, ACTIVE, POLLING, stem="ibrail")
    return sandbox.cli()


@pytest.fixture
def root(fresh):
    assert fresh.outcome() == "ready"
    return fresh


@pytest.fixture(params=["same-boot", "next-boot"])
def perhaps_reboot(request, sandbox):
    return sandbox.reboot if request.param == "next-boot" else lambda: None


def line(cli, *flags):
    return cli.check(*flags)["message"]


def unplug_all(tree):
    for index in range(3):
        tree.unplug(f"ibrail{index}")


@pytest.mark.parametrize("first_run", ["--check", "--timeout=5s"])
def test_a_lost_rail_stays_lost_over_reboots_and_never_delays_one(fresh, sandbox, tree, notify, first_run):
    assert fresh.run(first_run, env=notify.env).code == 0
    tree.set("ibrail1", POLLING)
    for _ in range(2):
        sandbox.reboot()
        assert fresh.run(env=notify.env).code == 0
        assert line(fresh) == "no-link: ibrail1:1 has no link to a switch (1/2 ports ready)"
    tree.set("ibrail1", ACTIVE)
    assert line(fresh) == "ready: 2/2 ports"


def test_rates_and_verbs_nodes_outlive_a_reboot(root, sandbox, tree):
    verbs = tree.verbs_node("ibrail0")
    assert root.outcome() == "ready"
    sandbox.reboot()
    tree.set("ibrail1", SLOW)
    assert root.outcome() == "slow-link"
    sandbox.reboot()
    tree.set("ibrail1", ACTIVE)
    shutil.rmtree(verbs)
    assert root.outcome() == "no-verbs"


@pytest.mark.parametrize("has_uuid", [True, False])
def test_a_host_that_boots_without_its_only_adapter_fails_checks_and_still_boots(sandbox, tree, notify, has_uuid):
    if has_uuid:
        tree.uuid(UUID)
    tree.add("ibrail0", ACTIVE)
    root = sandbox.cli()
    assert root.outcome() == "ready"
    sandbox.reboot()
    tree.unplug("ibrail0")
    assert root.run(env=notify.env).code == 0
    assert line(root).startswith("no-adapter: ibrail0:1 at 0000:10:00.0")


@pytest.mark.parametrize("harm, reason", [(lambda tree: tree.set("ibrail1", POLLING), "no-link"),
                                          (lambda tree: tree.set("ibrail1", SLOW), "slow-link"),
                                          (lambda tree: tree.unplug("ibrail1"), "too-few-ports")],
                         ids=["down", "slow", "gone"])
def test_a_dump_replays_the_record(root, sandbox, tree, binary, closing, harm, reason):
    sandbox.reboot()
    harm(tree)
    assert root.run("--dump=/run/dump").code == 0
    far = closing(Cli([binary, f"--sysfs-root={sandbox.path('/run/dump')}"]))
    assert far.outcome() == reason and line(far) == line(root)
    assert far.check()["advice"] == root.check()["advice"]
    assert far.outcome("--min-ports=1") == "ready"


def test_sysfs_root_neither_reads_nor_writes_the_record(root, sandbox, tree):
    stored = sandbox.path(STORED).read_text()
    tree.set("ibrail2", ACTIVE)
    assert line(root, "--sysfs-root=/sys") == "ready: 3/3 ports"
    tree.unplug("ibrail1")
    tree.unplug("ibrail2")
    assert line(root, "--sysfs-root=/sys") == "ready: 1/1 ports"
    assert sandbox.path(STORED).read_text() == stored


def test_other_users_read_the_record(root, sandbox, tree, perhaps_reboot):
    perhaps_reboot()
    tree.set("ibrail1", POLLING)
    assert line(sandbox.cli(privileged=False)).startswith("no-link: ibrail1:1")


def test_the_record_is_open_to_all_and_keeps_the_uuid_secret(fresh, sandbox):
    assert sandbox.cli("umask 077").outcome() == "ready"
    for path in map(sandbox.path, (STORED, IN_RUN)):
        assert path.stat().st_mode & 0o777 == 0o644
        assert UUID[-12:] not in path.read_text()


def test_a_record_that_has_not_changed_is_not_written_again(root, sandbox, notify):
    before = sandbox.path(STORED).stat()
    assert root.outcome() == "ready"
    sandbox.reboot()
    assert root.run(env=notify.env).code == 0 and root.outcome() == "ready"
    after = sandbox.path(STORED).stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("setup", [READ_ONLY_VAR, UNMOUNTED_VAR], ids=["read-only", "missing"])
def test_without_a_writable_var_a_loss_is_noticed_within_the_boot(fresh, sandbox, tree, notify, setup):
    root = sandbox.cli(setup)
    gate = root.run(env=notify.env)
    assert gate.code == 0 and notify.ready() and "/var" not in gate.err
    tree.set("ibrail1", POLLING)
    check = root.run("--check")
    assert check.out.startswith("no-link: ibrail1:1") and check.err == ""
    sandbox.reboot()
    assert root.outcome() == "ready"


def test_a_read_only_var_is_still_read(root, sandbox, tree):
    sandbox.reboot()
    tree.set("ibrail1", POLLING)
    assert sandbox.cli(READ_ONLY_VAR).outcome() == "no-link"


@pytest.mark.parametrize("early_var, early_run", [
    (UNMOUNTED_VAR, "--timeout=5s"), (UNMOUNTED_VAR, "--check"),
    (f"{UNMOUNTED_VAR} && mkdir -p var/lib/ib-ready", "--timeout=5s"),
    (f"{UNMOUNTED_VAR} && mkdir -p var/lib/ib-ready", "--check")],
    ids=["gate", "check", "gate-in-covered-folder", "check-in-covered-folder"])
def test_a_var_that_is_mounted_late_is_read_and_not_overwritten(root, sandbox, tree, notify, early_var, early_run):
    sandbox.reboot()
    tree.set("ibrail1", POLLING)
    assert sandbox.cli(early_var).run(early_run, env=notify.env).code == 0
    assert root.outcome() == "no-link"
    sandbox.reboot()
    assert root.outcome() == "no-link"


def test_a_var_that_hangs_holds_up_neither_the_gate_nor_a_check(fresh, sandbox, tree, notify):
    # Opening a FIFO blocks, as on a file server that is away.
    os.mkfifo(sandbox.path(STORED))
    gate = fresh.run(env=notify.env)
    assert gate.code == 0 and notify.ready() and gate.seconds < 2 + SLACK
    tree.set("ibrail1", POLLING)
    check = fresh.run("--check")
    assert check.out.startswith("no-link: ibrail1:1") and check.seconds < 2 + SLACK


def test_a_renamed_device_is_no_loss_and_keeps_its_record(root, tree, perhaps_reboot):
    perhaps_reboot()
    tree.rename("ibrail1", "ibnew")
    assert line(root) == "ready: 2/2 ports"
    tree.set("ibnew", SLOW)
    assert line(root).startswith("slow-link: ibnew:1")


def test_a_replaced_card_is_no_loss_even_if_it_is_slower(root, tree, perhaps_reboot):
    tree.verbs_node("ibrail1")
    tree.count("ibrail1", link_downed=0)
    assert root.outcome() == "ready"
    perhaps_reboot()
    shutil.rmtree(tree.verbs_node("ibrail1"))
    tree.unplug("ibrail1")
    tree.add("ibrail1", {**SLOW, "counters/link_downed": "9"}, address="0000:11:00.0")
    assert line(root) == "ready: 2/2 ports"
    tree.set("ibrail1", POLLING)
    assert root.outcome() == "no-link"


def test_a_card_in_another_slot_is_no_loss(root, tree, perhaps_reboot):
    perhaps_reboot()
    tree.unplug("ibrail1")
    tree.add("ibrail1", ACTIVE, address="0000:40:00.0", serial=2)
    assert line(root) == "ready: 2/2 ports"


def test_a_moved_cable_is_no_loss_and_its_new_port_is_watched(root, tree, perhaps_reboot):
    tree.set("ibrail1", POLLING)
    assert root.outcome() == "no-link"
    perhaps_reboot()
    tree.set("ibrail2", ACTIVE)
    assert line(root) == "ready: 2/2 ports"
    perhaps_reboot()
    tree.set("ibrail2", POLLING)
    assert line(root) == "no-link: ibrail2:1 has no link to a switch (1/2 ports ready)"


def test_a_vf_that_is_removed_is_no_loss(root, tree, perhaps_reboot):
    tree.add("ibvf0", ACTIVE, address="0000:10:00.1", parent="0000:10:00.0")
    assert root.outcome("--ports=ibvf0") == root.outcome() == "ready"
    perhaps_reboot()
    tree.unplug("ibvf0")
    assert line(root) == "ready: 2/2 ports"


@pytest.mark.parametrize("uuids", [(UUID, OTHER_UUID), ("", ""), ("03000200-0400-0500-0006-000700080009",) * 2],
                         ids=["uuid", "no-uuid", "placeholder"])
@pytest.mark.parametrize("ports, expected", [([SLOW], "ready"), ([], "no-infiniband")], ids=["fewer", "none"])
@pytest.mark.parametrize("privileged", [True, False], ids=["root", "user"])
def test_an_image_from_another_machine_expects_nothing(fresh, sandbox, tree, uuids, ports, expected, privileged):
    tree.uuid(uuids[0])
    assert fresh.outcome() == "ready" and sandbox.path(STORED).exists()
    sandbox.reboot()
    tree.uuid(uuids[1])
    unplug_all(tree)
    for port in ports:
        tree.add("ibrail0", port, address="0000:10:00.0")
    assert sandbox.cli(host="node2", privileged=privileged).outcome() == expected


def test_the_uuid_decides_over_adapters_and_names(root, sandbox, tree):
    tree.set("ibrail1", POLLING)
    sandbox.reboot()
    assert sandbox.cli(host="renamed").outcome() == "no-link"
    # Without a reboot, as when a running VM is cloned.
    tree.uuid(OTHER_UUID)
    assert root.outcome() == "ready"


@pytest.mark.parametrize("port, passes", [(POLLING, True), (ACTIVE, False)], ids=["never-up", "was-up"])
def test_only_a_port_that_was_up_is_lost_by_turning_into_ethernet(sandbox, tree, perhaps_reboot, port, passes):
    tree.uuid(UUID)
    tree.add("ibrail0", port, pci_class="0x020000")
    root = sandbox.cli()
    root.run("--check")
    perhaps_reboot()
    tree.set("ibrail0", ETHERNET)
    assert root.outcome() == ("no-infiniband" if passes else "no-adapter")


@pytest.mark.parametrize("damage", [
    lambda text: b"", lambda text: text[:len(text) // 2], lambda text: text[:text.rindex(b"end")],
    lambda text: text.replace(b"200000", b"400000"), lambda text: bytes(len(text)), lambda text: text * 2000,
    lambda text: random.Random(1).randbytes(4096),
], ids=["empty", "half", "no-end", "one-digit", "zeros", "huge", "random"])
def test_a_damaged_record_counts_as_none_and_is_replaced(root, sandbox, tree, damage):
    sandbox.path(STORED).write_bytes(damage(sandbox.path(STORED).read_bytes()))
    sandbox.reboot()
    tree.set("ibrail1", POLLING)
    result = root.run("--check")
    assert (result.code, result.out, result.err) == (0, "ready: 1/1 ports\n", "")
    sandbox.reboot()
    tree.set("ibrail0", SLOW)
    assert root.outcome() == "slow-link"


def test_damage_in_run_is_made_good_from_var(root, sandbox, tree):
    sandbox.write(IN_RUN, "damaged\n")
    tree.set("ibrail1", POLLING)
    assert root.outcome() == "no-link"


def test_forget_starts_the_new_record_at_once(root, sandbox, tree):
    tree.set("ibrail1", POLLING)
    result = root.run("--forget")
    assert (result.code, result.err) == (0, "") and "ready: 1/1 ports" in result.out
    sandbox.reboot()
    tree.set("ibrail0", SLOW)
    assert line(root).startswith("slow-link: ibrail0:1")


def test_forget_with_nothing_to_forget_succeeds(sandbox):
    for setup in "true", READ_ONLY_VAR, UNMOUNTED_VAR:
        assert sandbox.cli(setup).run("--forget").code == 0, setup


def test_a_running_monitor_follows_forget_and_does_not_undo_it(root, sandbox, tree, notify):
    tree.unplug("ibrail1")
    monitor = root.start("--monitor", "--interval=100ms", env=notify.env)
    notify.await_status("too-few-ports: ")
    assert root.run("--forget").code == 0
    notify.await_status("ready: 1/1 ports")
    monitor.signal(15)
    assert monitor.finish().code == 0
    sandbox.reboot()
    assert root.outcome() == "ready"


def test_forget_without_privilege_fails_and_forgets_nothing(root, sandbox, tree):
    tree.set("ibrail1", POLLING)
    result = sandbox.cli(privileged=False).run("--forget")
    assert (result.code, result.out) == (3, "") and result.err
    assert root.outcome() == "no-link"


def test_forget_says_so_if_var_keeps_the_record(root, sandbox, tree):
    tree.set("ibrail1", POLLING)
    read_only = sandbox.cli(READ_ONLY_VAR)
    result = read_only.run("--forget")
    assert result.code == 3 and "/var/lib/ib-ready" in result.err
    assert read_only.outcome() == "ready", "this boot goes on without it"


@pytest.mark.parametrize("flag", ["--sysfs-root=/sys", "--json", "--check"])
def test_forget_with_a_wrong_flag_forgets_nothing(root, tree, flag):
    tree.set("ibrail1", POLLING)
    assert root.run("--forget", flag).code == 2
    assert root.outcome() == "no-link"


@pytest.mark.parametrize("other_run", ["flag", "typo-at-boot", "gate-without-name"])
def test_a_run_without_the_sites_ignore_takes_no_ignored_port_for_a_lost_one(fresh, sandbox, tree, notify, other_run):
    settings = "[Gate]\nHost=node1\nIgnore=ibrail2\n"
    sandbox.write("/etc/ib-ready.conf", settings)
    tree.set("ibrail2", ACTIVE)
    assert line(fresh) == "ready: 2/2 ports"
    tree.set("ibrail1", POLLING)
    if other_run == "flag":
        fresh.run("--check", "--ignore=other")
    elif other_run == "typo-at-boot":
        sandbox.reboot()
        sandbox.write("/etc/ib-ready.conf", "typo")
        fresh.run("--check", "--health")
        sandbox.write("/etc/ib-ready.conf", settings)
    else:
        sandbox.reboot()
        sandbox.cli(host="localhost").run(env=notify.env)
    assert line(fresh).startswith("no-link: ibrail1:1 ")


def test_a_vf_does_not_stand_in_for_a_lost_rail(fresh, sandbox, tree):
    tree.add("vf0", ACTIVE, address="0000:10:00.1", parent="0000:10:00.0")
    sandbox.write("/etc/ib-ready.conf", "[Require]\nMinRate=100\n[Require vf]\nPorts=vf0\n")
    assert fresh.outcome() == "ready"
    tree.set("ibrail1", POLLING)
    assert line(fresh).startswith("no-link: ibrail1:1 ")


def test_a_lost_rail_is_named_before_a_port_that_never_met_the_rule(fresh, tree):
    rules = ["--min-ports=2", "--min-rate=200"]
    tree.set("ibrail2", SLOW)
    assert fresh.outcome(*rules) == "ready"
    tree.set("ibrail1", POLLING)
    assert line(fresh, *rules).startswith("no-link: ibrail1:1 ")


def test_a_dual_port_card_without_its_driver_is_named_before_a_port_without_a_cable(fresh, tree):
    tree.add("ibdual", ACTIVE, ACTIVE, address="0000:55:00.0")
    assert fresh.outcome() == "ready"
    tree.unbind("ibdual")
    assert line(fresh).startswith("no-driver: 0000:55:00.0 ")


def test_a_stored_record_that_cannot_be_read_gives_a_warning(root, sandbox):
    sandbox.reboot()
    sandbox.path(STORED).unlink()
    os.mkfifo(sandbox.path(STORED))
    assert "cannot read the record in /var/lib/ib-ready/" in root.run("--check").err


def test_a_check_before_the_driver_keeps_the_record_of_a_machine_without_a_uuid(fresh, sandbox, tree):
    tree.uuid("")
    assert fresh.outcome() == "ready"
    sandbox.reboot()
    for index in range(3):
        tree.unbind(f"ibrail{index}")
    sandbox.cli(host="localhost").run("--check")
    for index, port in enumerate([ACTIVE, POLLING, POLLING]):
        tree.add(f"ibrail{index}", port, address=f"0000:1{index}:00.0", serial=index + 1)
    assert fresh.outcome() == "no-link"


@pytest.mark.parametrize("mode", [["--check", "--retry"], ["--monitor"]], ids=["retry", "monitor"])
def test_no_pass_comes_before_the_default_rules_have_their_answers(root, tree, mode):
    tree.set("ibrail1", SLOW)
    tree.count("ibrail1", link_downed=0)
    tree.stall("ibrail1", "counters/link_downed")
    process = root.start(*mode)
    time.sleep(1)
    (tree.port("ibrail1") / "counters/link_downed").write_text("0\n")
    process.await_err("slow-link: ibrail1:1")
    assert "ready: 2/2" not in process.err


def test_a_gate_that_has_recovered_passes_later_starts_under_settle(fresh, sandbox, tree, notify):
    sandbox.write("/etc/ib-ready.conf", "[Gate]\nTimeout=500ms\nSettle=200ms\n[Require]\nPorts=ibrail2\n")
    assert fresh.run(env=notify.env).code == 1
    tree.set("ibrail2", ACTIVE)
    assert [fresh.run(*flags, env=notify.env).code for flags in (["--retry"], [], [])] == [0, 0, 0]
