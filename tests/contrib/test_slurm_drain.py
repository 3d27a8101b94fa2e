"""What slurm-health-check does in each state of the node: the table of drain.sh."""
import pytest

from contrib.node import DRAIN, EARLIER_BOOT, MARK, NO_LINK, NO_SM, RESUME, THIS_BOOT, UNDRAIN, with_old_reason
from support.sysfs import ACTIVE, INIT, POLLING

STILL_HELD = "ready: 1/1 ports; Slurm still holds the node" + MARK
in_each_release = pytest.mark.usefixtures("each_release")


@in_each_release
@pytest.mark.parametrize("state", ["IDLE", "MIXED", "ALLOCATED+COMPLETING", "UNKNOWN", "IDLE+MAINTENANCE+RESERVED",
                                   "MIXED+REBOOT_REQUESTED", "ALLOCATED+POWERING_UP", "IDLE+POWERED_DOWN"])
def test_a_node_that_could_take_jobs_is_drained_with_the_cause_first(node, tree, state):
    tree.rails(INIT)
    assert (node.check(state), node.status) == ([DRAIN], 0)
    assert "drained n7: no-sm" in node.syslog


@in_each_release
def test_a_healthy_node_is_left_alone_in_silence(node, tree):
    tree.rails(ACTIVE)
    assert (node.check("IDLE"), node.status, node.syslog) == ([], 0, "")


@in_each_release
def test_the_reason_is_rewritten_only_when_the_cause_changes(node, tree):
    tree.rails(INIT)
    assert (node.check("IDLE+DRAIN", NO_SM), node.status, node.syslog) == ([], 0, "")
    tree.set("mlx5_0", POLLING)
    assert node.check() == [f"Reason={NO_LINK}"]
    assert "n7 stays out: no-link" in node.syslog


@in_each_release
@pytest.mark.parametrize("state, notes", [
    ("IDLE", ""), ("MIXED", ""), ("IDLE", " : Not responding"), ("IDLE", " : reboot issued : reboot complete"),
    ("IDLE", " : ResumeTimeout reached"), ("MIXED", " : a reason of some later Slurm")])
def test_its_own_drain_is_lifted_even_after_a_reboot(node, tree, state, notes):
    tree.rails(ACTIVE)
    assert (node.check(f"{state}+DRAIN", NO_SM + notes), node.status) == ([UNDRAIN], 0)
    assert node.record == (state, None)


@in_each_release
@pytest.mark.parametrize("state, reason", [
    ("IDLE+DRAIN", "bad DIMM"),
    ("IDLE+DRAIN", None),
    ("IDLE+DRAIN", "no-link: cable ordered"),
    ("IDLE+DRAIN", NO_SM + " keep out, cable ordered"),
    ("IDLE+DRAIN", "idle|drain|0|* $(reboot)"),
    ("IDLE+FAIL", "fan"),
    ("ALLOCATED+FAIL", "fan"),
    ("DOWN+FAIL", "Not responding"),
    ("DOWN", "Node unexpectedly rebooted"),
    ("DOWN", "reboot requested : reboot issued : reboot complete"),
    ("DOWN+NOT_RESPONDING", "bad DIMM : Not responding"),
    ("DOWN+DRAIN+REBOOT_ISSUED", "bad DIMM : reboot issued"),
    ("MIXED+DRAIN+REBOOT_REQUESTED", "Reboot ASAP"),
])
def test_a_node_that_another_took_out_is_not_touched(node, tree, state, reason):
    tree.rails(INIT)
    assert (node.check(state, reason), node.status) == ([], 0)
    tree.set("mlx5_0", ACTIVE)
    assert (node.check(), node.status) == ([], 0)


@pytest.mark.parametrize("release, state, notes", [
    *((release, state, "") for release in ("20.11", "22.05") for state in (
        "MIXED+DRAIN+REBOOT_REQUESTED", "IDLE+DRAIN+POWERING_UP", "IDLE+DRAIN+POWERING_DOWN",
        "IDLE+DRAIN+POWERED_DOWN")),
    ("22.05", "IDLE+DRAIN+POWER_DOWN", ""),
    ("22.05", "IDLE+DRAIN+FAIL", ""),
    ("22.05", "IDLE+DRAIN+INVALID_REG", " : Low RealMemory"),
    ("22.05", "DOWN+DRAIN+REBOOT_ISSUED", " : reboot issued"),
])
def test_while_slurm_holds_the_node_only_the_reason_of_its_own_drain_changes(node, tree, release, state, notes):
    node.change(release=release)
    tree.rails(POLLING)
    assert (node.check(state, NO_SM + notes), node.status) == ([f"Reason={NO_LINK}{notes}"], 0)
    tree.set("mlx5_0", ACTIVE)
    assert (node.check(), node.status) == ([f"Reason={STILL_HELD}{notes}"], 0)
    assert (node.check(), node.syslog) == ([], "")
    assert node.check("IDLE+DRAIN", STILL_HELD + notes) == [UNDRAIN]


def test_a_reboot_that_hides_its_own_drain_in_slurm_20_11_is_not_disturbed(node, tree):
    node.change(release="20.11")
    tree.rails(ACTIVE)
    node.check("DOWN+DRAIN+REBOOT_ISSUED", NO_SM + " : reboot issued")
    state, reason = node.record
    assert (state, node.status) == ("DOWN+DRAIN+REBOOT_ISSUED", 0) and reason.endswith(MARK + " : reboot issued")


@in_each_release
def test_its_own_drain_stays_on_a_node_that_is_down_for_no_known_reason(node, tree):
    tree.rails(POLLING)
    assert (node.check("DOWN+DRAIN", NO_SM), node.status) == ([f"Reason={NO_LINK}"], 0)
    tree.set("mlx5_0", ACTIVE)
    assert node.check() == [f"Reason=ready: 1/1 ports; Slurm has set the node DOWN{MARK}"]
    assert "Try: scontrol update NodeName=n7 State=RESUME" in node.syslog
    assert node.check() == []


@in_each_release
@pytest.mark.parametrize("before, after, restored", [
    ("Node unexpectedly rebooted", "", "Node unexpectedly rebooted"),
    (None, " : Not responding", "Not responding"),
    ("reboot issued", " : reboot timed out", "reboot issued : reboot timed out"),
])
def test_slurms_reasons_for_a_down_node_outlast_a_new_cause_and_are_restored(node, tree, before, after, restored):
    def reason(ours):
        return (with_old_reason(ours, before) if before else ours) + after
    tree.rails(POLLING)
    assert node.check("DOWN+DRAIN+NOT_RESPONDING", reason(NO_SM)) == [f"Reason={reason(NO_LINK)}"]
    assert node.check() == []
    tree.set("mlx5_0", ACTIVE)
    assert node.check() == [f"{UNDRAIN} Reason={restored}"]
    assert node.record == ("DOWN+NOT_RESPONDING", restored)


@in_each_release
@pytest.mark.parametrize("state, reason", [
    ("DOWN+NOT_RESPONDING", "Not responding"),
    ("DOWN+REBOOT_ISSUED", "reboot issued"),
    ("DOWN+REBOOT_ISSUED+NOT_RESPONDING", "reboot requested : reboot issued"),
    ("DOWN", "reboot requested : reboot issued : reboot timed out"),
    ("DOWN+POWERED_DOWN", "ResumeTimeout reached"),
    ("DOWN+POWERED_DOWN", NO_SM + " : ResumeTimeout reached"),
    ("DOWN+NOT_RESPONDING", "resumed by ib-ready : Not responding"),
])
def test_a_node_that_slurm_alone_holds_down_is_drained_before_it_registers(node, tree, state, reason):
    tree.rails(INIT)
    expected = DRAIN if MARK in reason else with_old_reason(DRAIN, reason)
    assert (node.check(state, reason, since=THIS_BOOT), node.status) == ([expected], 0)
    tree.set("mlx5_0", ACTIVE)
    assert (node.check(state, reason), node.status) == ([], 0)


@in_each_release
@pytest.mark.parametrize("state, reason, next_state, registered, updates", [
    ("DOWN+DRAIN+REBOOT_ISSUED", "Reboot ASAP : reboot issued", "?", EARLIER_BOOT, [RESUME, DRAIN]),
    ("DOWN+DRAIN+REBOOT_ISSUED", "Reboot ASAP : reboot issued", "RESUME", None, [RESUME, DRAIN]),
    ("DOWN+DRAIN+REBOOT_ISSUED+NOT_RESPONDING", "Reboot ASAP : reboot issued", "RESUME", EARLIER_BOOT, [RESUME, DRAIN]),
    ("DOWN+DRAIN+REBOOT_ISSUED", NO_SM + " : reboot issued", "RESUME", EARLIER_BOOT, [RESUME, DRAIN]),
    ("DOWN+REBOOT_ISSUED", "new kernel : reboot issued", None, EARLIER_BOOT, [DRAIN]),
    ("DOWN+DRAIN+REBOOT_ISSUED", "bad DIMM : reboot issued", None, EARLIER_BOOT, []),
    ("DOWN+REBOOT_ISSUED", "bad DIMM : reboot issued", "DOWN", EARLIER_BOOT, []),
    ("DOWN+DRAIN+REBOOT_ISSUED", "new kernel : reboot issued", "RESUME", THIS_BOOT, []),
])
def test_a_reboot_is_ended_only_if_it_is_done_and_would_lift_the_drain(node, tree, state, reason, next_state,
                                                                       registered, updates):
    tree.rails(INIT)
    assert (node.check(state, reason, next_state=next_state, registered=registered), node.status) == (updates, 0)


@in_each_release
def test_the_reboot_of_a_fit_node_is_left_to_slurm(node, tree):
    tree.rails(ACTIVE)
    assert node.check("DOWN+DRAIN+REBOOT_ISSUED", "Reboot ASAP : reboot issued", next_state="RESUME",
                      registered=EARLIER_BOOT) == []


@in_each_release
@pytest.mark.parametrize("registered, since, was", [
    (THIS_BOOT, THIS_BOOT, "Not responding"), (None, THIS_BOOT, "Not responding"),
    (EARLIER_BOOT, THIS_BOOT, "Node unexpectedly rebooted"), (None, EARLIER_BOOT, "Node unexpectedly rebooted"),
])
def test_a_node_that_slurm_keeps_down_gets_slurms_reason_back(node, tree, registered, since, was):
    tree.rails(INIT)
    assert node.check("DOWN+NOT_RESPONDING", "Not responding", registered=registered, since=since) == [
        with_old_reason(DRAIN, was)]
    tree.set("mlx5_0", ACTIVE)
    assert node.check() == [f"{UNDRAIN} Reason={was}"]
    assert node.check("IDLE+DRAIN", with_old_reason(NO_SM, was)) == [UNDRAIN]


def test_the_mark_is_removed_where_slurm_keeps_the_reason(node, tree):
    tree.rails(ACTIVE)
    node.change(keeps_reasons=True)
    assert node.check("IDLE+DRAIN", NO_SM) == [UNDRAIN, "Reason=resumed by ib-ready"]
    assert node.check() == []
    # As after a resume by hand.
    assert node.check("IDLE", NO_SM) == ["Reason=resumed by ib-ready"]


@pytest.mark.parametrize("flag", ["DYNAMIC_NORM", "CLOUD", "MAINTENANCE+RESERVED", "NOT_RESPONDING", "PLANNED"])
def test_other_flags_of_the_state_change_nothing(node, tree, flag):
    tree.rails(ACTIVE)
    was = with_old_reason(NO_SM, "Not responding")
    for state in f"DOWN+DRAIN+{flag}", f"DOWN+{flag}+DRAIN":
        assert node.check(state, was) == [f"{UNDRAIN} Reason=Not responding"]
    assert node.check(f"IDLE+{flag}+DRAIN", NO_SM) == [UNDRAIN]
    assert node.check(f"DOWN+DRAIN+{flag}+REBOOT_ISSUED", was) == [
        "Reason=" + with_old_reason(STILL_HELD, "Not responding")]


@pytest.mark.parametrize("tag", ["ib-ready", "ib-ready-slurm"])
def test_each_drain_and_resume_is_logged_under_both_names(node, tree, tag):
    def logged():
        return [line.partition(" -- ")[2] for line in node.syslog.splitlines() if line.startswith(f"-t {tag} ")]
    tree.rails(INIT)
    node.check("IDLE")
    [line] = logged()
    assert line.startswith("drained n7: no-sm: ") and " Try: check that a subnet manager runs" in line
    tree.set("mlx5_0", ACTIVE)
    node.check()
    assert logged() == ["resumed n7: ready: 1/1 ports"]


def test_a_resume_is_judged_by_the_state_that_it_leaves(node, tree):
    tree.rails(ACTIVE)
    node.check("UNKNOWN+DRAIN", NO_SM)
    assert node.status == 0 and "resumed n7" in node.syslog
    node.trouble("refuse", "scontrol update")
    node.check("IDLE+DRAIN", NO_SM)
    assert node.status == 3 and "resumed n7" not in node.syslog
