"""The HealthCheckProgram, against a stand-in for scontrol."""
import re
import shutil
import subprocess

import pytest

from support.sysfs import ACTIVE, INIT, POLLING

NO_SM = "no-sm: mlx5_0:1 is INIT, no subnet manager has activated it (0/1 ports ready) [ib-ready]"
DRAIN = ["update", "NodeName=n7", "State=DRAIN", f"Reason={NO_SM}"]
RESUME = ["update", "NodeName=n7", "State=RESUME"]
EARLIER_BOOT, THIS_BOOT = "2001-01-01T00:00:00", "2100-01-01T00:00:00"
UNDRAIN = ["update", "NodeName=n7", "State=UNDRAIN"]


class Slurm:
    def __init__(self, folder, script, program, flags):
        self.folder, self.program, self.flags = folder, program, flags
        script("slurm/bin/scontrol", f"""#!/bin/sh
            if [ -e {folder}/refuse-$1 ]; then echo 'Unable to contact slurm controller' >&2; exit 1; fi
            if [ "$*" = 'show node n7' ]; then exec cat {folder}/node; fi
            printf '%s\\n' "$@" >>{folder}/updates
            if [ -e {folder}/keeps-reasons ]; then sed -i s/+DRAIN// {folder}/node; fi
            if grep -q UNKNOWN+DRAIN {folder}/node; then sed -i s/+DRAIN// {folder}/node; exit 1; fi""")
        script("slurm/bin/logger", f'#!/bin/sh\necho "$*" >>{folder}/syslog\n')
        self.slurmd = folder / "slurm/sbin/slurmd"
        self.slurmd.parent.mkdir()
        shutil.copy("/bin/sh", self.slurmd)

    def check(self, state, reason=None, *flags, comment=None, next_state=None, registered=THIS_BOOT,
              since=EARLIER_BOOT):
        """Runs the script as slurmd does, with no PATH, and returns the words of its updates."""
        record = ["NodeName=n7 Arch=x86_64 CoresPerSocket=1", f"State={state} ThreadsPerCore=1 TmpDisk=0 Weight=1",
                  next_state and f"NextState={next_state}", f"BootTime=None SlurmdStartTime={registered}",
                  reason and f"Reason={reason} [root@{since}]",
                  comment and f"Comment={comment}"]
        (self.folder / "node").write_text("\n   ".join(filter(None, record)) + "\n\n")
        for name in ("updates", "syslog"):
            (self.folder / name).write_text("")
        self.status = subprocess.run([self.slurmd, "-c", '"$@"; exit', "-", self.program, *self.flags, *flags],
                                     env={"SLURMD_NODENAME": "n7"}, timeout=30).returncode
        self.syslog = (self.folder / "syslog").read_text()
        return (self.folder / "updates").read_text().splitlines()


@pytest.fixture
def slurm(tmp_path, script, install, flags):
    return Slurm(tmp_path, script, install("slurm-health-check"), flags)


@pytest.mark.parametrize("state", ["IDLE", "MIXED", "ALLOCATED+COMPLETING", "UNKNOWN", "IDLE+MAINTENANCE+RESERVED",
                                   "MIXED+REBOOT_REQUESTED", "ALLOCATED+POWERING_UP", "IDLE+POWERED_DOWN"])
def test_a_node_that_could_take_jobs_is_drained_with_the_cause_first(slurm, tree, state):
    tree.rails(INIT)
    assert (slurm.check(state), slurm.status) == (DRAIN, 0)
    assert "drained n7: no-sm" in slurm.syslog


def test_a_healthy_node_is_left_alone_in_silence(slurm, tree):
    tree.rails(ACTIVE)
    assert (slurm.check("IDLE"), slurm.status, slurm.syslog) == ([], 0, "")


def test_the_reason_is_rewritten_only_when_the_cause_changes(slurm, tree):
    tree.rails(INIT)
    assert (slurm.check("IDLE+DRAIN", NO_SM), slurm.status) == ([], 0)
    tree.set("mlx5_0", POLLING)
    assert slurm.check("IDLE+DRAIN", NO_SM)[-1].startswith("Reason=no-link: ")
    assert "State=DRAIN" not in slurm.check("IDLE+DRAIN", NO_SM) and "n7 stays out: no-link" in slurm.syslog


@pytest.mark.parametrize("state", ["IDLE+DRAIN", "MIXED+DRAIN"])
@pytest.mark.parametrize("notes", ["", " : Not responding", " : reboot issued : reboot complete",
                                   " : ResumeTimeout reached", " : a reason of some later Slurm"])
def test_its_own_drain_is_lifted_even_after_a_reboot(slurm, tree, state, notes):
    tree.rails(ACTIVE)
    assert (slurm.check(state, NO_SM + notes), slurm.status) == (UNDRAIN, 0)


@pytest.mark.parametrize("port", [INIT, ACTIVE], ids=["not-ready", "ready"])
@pytest.mark.parametrize("state, reason", [
    ("IDLE+DRAIN", "bad DIMM"),
    ("IDLE+DRAIN", None),
    ("IDLE+DRAIN", "no-link: cable ordered"),
    ("IDLE+DRAIN", NO_SM + " keep out, cable ordered"),
    ("IDLE+DRAIN+INVALID_REG", NO_SM + " : Low RealMemory"),
    ("IDLE+FAIL", "fan"),
    ("DOWN+FAIL", "Not responding"),
    ("DOWN", "Node unexpectedly rebooted"),
    ("DOWN", "reboot requested : reboot issued : reboot complete"),
    ("DOWN+NOT_RESPONDING", "bad DIMM : Not responding"),
    ("DOWN+DRAIN+REBOOT_ISSUED", "bad DIMM : reboot issued"),
    ("MIXED+DRAIN+REBOOT_REQUESTED", "Reboot ASAP"),
])
def test_a_node_that_another_took_out_is_not_touched(slurm, tree, port, state, reason):
    tree.rails(port)
    assert (slurm.check(state, reason, comment=f"was Reason={NO_SM}"), slurm.status) == ([], 0)


@pytest.mark.parametrize("port", [POLLING, ACTIVE], ids=["not-ready", "ready"])
@pytest.mark.parametrize("state", ["DOWN+DRAIN", "MIXED+DRAIN+REBOOT_REQUESTED", "IDLE+DRAIN+POWER_DOWN",
                                   "IDLE+DRAIN+POWERING_UP", "IDLE+DRAIN+INVALID_REG", "IDLE#+DRAIN"])
def test_its_own_drain_stays_while_slurm_holds_the_node(slurm, tree, port, state):
    tree.rails(port)
    assert (slurm.check(state, NO_SM), slurm.status) == ([], 0)


@pytest.mark.parametrize("state, reason", [
    ("DOWN+NOT_RESPONDING", "Not responding"),
    ("DOWN*", "Not responding"),
    ("DOWN+REBOOT_ISSUED", "reboot issued"),
    ("DOWN+REBOOT_ISSUED", "reboot requested : reboot issued"),
    ("REBOOT*", "reboot requested : reboot issued"),
    ("DOWN", "reboot requested : reboot issued : reboot timed out"),
    ("DOWN+POWERED_DOWN", "ResumeTimeout reached"),
    ("DOWN+POWERED_DOWN", NO_SM + " : ResumeTimeout reached"),
    ("DOWN+NOT_RESPONDING", "resumed by ib-ready : Not responding"),
])
def test_a_node_that_slurm_alone_holds_down_is_drained_before_it_registers(slurm, tree, state, reason):
    tree.rails(INIT)
    *update, new_reason = slurm.check(state, reason)
    assert (update, slurm.status) == (DRAIN[:-1], 0)
    assert re.sub("; was: .* (?=.ib-ready.$)", " ", new_reason) == DRAIN[-1]
    tree.set("mlx5_0", ACTIVE)
    assert (slurm.check(state, reason), slurm.status) == ([], 0)


@pytest.mark.parametrize("state, reason, next_state, registered, updates", [
    ("DOWN+DRAIN+REBOOT_ISSUED", "Reboot ASAP : reboot issued", "?", EARLIER_BOOT, RESUME + DRAIN),
    ("DOWN+DRAIN+REBOOT_ISSUED", "Reboot ASAP : reboot issued", "RESUME", "None", RESUME + DRAIN),
    ("REBOOT*+DRAIN", "Reboot ASAP : reboot issued", "RESUME", EARLIER_BOOT, RESUME + DRAIN),
    ("DOWN+DRAIN+REBOOT_ISSUED", NO_SM + " : reboot issued", "RESUME", EARLIER_BOOT, RESUME + DRAIN),
    ("DOWN+REBOOT_ISSUED", "new kernel : reboot issued", None, EARLIER_BOOT, DRAIN),
    ("DOWN+DRAIN+REBOOT_ISSUED", "bad DIMM : reboot issued", None, EARLIER_BOOT, []),
    ("DOWN+REBOOT_ISSUED", "bad DIMM : reboot issued", "DOWN", EARLIER_BOOT, []),
    ("DOWN+DRAIN+REBOOT_ISSUED", "new kernel : reboot issued", "RESUME", THIS_BOOT, []),
])
def test_a_reboot_is_ended_only_if_it_is_done_and_would_lift_the_drain(slurm, tree, state, reason, next_state,
                                                                       registered, updates):
    tree.rails(INIT)
    assert slurm.check(state, reason, next_state=next_state, registered=registered) == updates


@pytest.mark.parametrize("registered, since, was", [
    (THIS_BOOT, THIS_BOOT, "Not responding"), ("None", THIS_BOOT, "Not responding"),
    (EARLIER_BOOT, THIS_BOOT, "Node unexpectedly rebooted"), ("None", EARLIER_BOOT, "Node unexpectedly rebooted"),
])
def test_a_node_that_slurm_keeps_down_gets_slurms_reason_back(slurm, tree, registered, since, was):
    tree.rails(INIT)
    update = slurm.check("DOWN+NOT_RESPONDING", "Not responding", registered=registered, since=since)
    reason = update[-1].removeprefix("Reason=")
    assert reason == NO_SM.replace(" [ib-ready]", f"; was: {was} [ib-ready]")
    tree.set("mlx5_0", ACTIVE)
    assert slurm.check("DOWN+DRAIN", reason) == [*UNDRAIN, f"Reason={was}"]
    assert slurm.check("IDLE+DRAIN", reason) == UNDRAIN


def test_the_mark_is_removed_where_slurm_keeps_the_reason(slurm, tree, tmp_path):
    tree.rails(ACTIVE)
    (tmp_path / "keeps-reasons").touch()
    assert slurm.check("IDLE+DRAIN", NO_SM) == [*UNDRAIN, "update", "NodeName=n7", "Reason=resumed by ib-ready"]


def test_a_node_that_came_back_without_its_adapter_stays_drained(slurm):
    assert (slurm.check("IDLE+DRAIN", NO_SM), slurm.status) == ([], 0)


@pytest.mark.parametrize("state, reason", [("IDLE", None), ("IDLE+DRAIN", NO_SM)])
@pytest.mark.parametrize("flag, status, logged", [("--min-ports=many", 2, "--min-ports=many: expected"),
                                                  ("--min-mtu=4096", 3, "unsupported: "),
                                                  ("--quiet", 3, "no verdict")])
def test_without_a_verdict_it_only_logs(slurm, tree, state, reason, flag, status, logged):
    tree.rails(ACTIVE)
    assert (slurm.check(state, reason, flag), slurm.status) == ([], status)
    assert logged in slurm.syslog


@pytest.mark.parametrize("code", ["kill -KILL $$", "exit 127", "echo 'error: broken' >&2; exit 1"])
def test_a_broken_program_drains_nothing(slurm, install, code):
    install("slurm-health-check", code)
    assert slurm.check("IDLE") == []
    assert slurm.status != 0 and "neither drained nor resumed" in slurm.syslog


def test_a_warning_goes_to_the_log_and_not_into_the_reason(slurm, tree, tmp_path):
    tree.rails(INIT)
    assert slurm.check("IDLE", None, f"--textfile={tmp_path}/missing/ib-ready.prom") == DRAIN
    assert "cannot write the metrics" in slurm.syslog


@pytest.mark.parametrize("request_name", ["show", "update"])
def test_a_failure_of_scontrol_is_logged(slurm, tree, tmp_path, request_name):
    tree.rails(INIT)
    (tmp_path / f"refuse-{request_name}").touch()
    assert (slurm.check("IDLE"), slurm.status) == ([], 3)
    assert "Unable to contact" in slurm.syslog and "drained n7" not in slurm.syslog


@pytest.mark.parametrize("flag", ["DYNAMIC_NORM", "CLOUD", "MAINTENANCE+RESERVED", "NOT_RESPONDING", "PLANNED"])
def test_other_flags_of_the_state_change_nothing(slurm, tree, flag):
    tree.rails(ACTIVE)
    was = NO_SM.replace(" [ib-ready]", "; was: Not responding [ib-ready]")
    for state in f"DOWN+DRAIN+{flag}", f"DOWN+{flag}+DRAIN", "DOWN*+DRAIN":
        assert slurm.check(state, was) == [*UNDRAIN, "Reason=Not responding"]
    assert slurm.check(f"IDLE+{flag}+DRAIN", NO_SM) == UNDRAIN
    assert slurm.check(f"DOWN+DRAIN+{flag}+REBOOT_ISSUED", was) == []


def test_turning_the_gate_off_lifts_its_own_drain_and_no_other(slurm, tree):
    tree.rails(INIT)
    assert slurm.check("IDLE+DRAIN", NO_SM, "--infiniband=off") == UNDRAIN
    assert slurm.check("IDLE+DRAIN", "bad DIMM", "--infiniband=off") == []


def test_bad_settings_drain_but_do_not_resume(slurm, tree, script):
    bad = f"--config={script('bad.conf', 'typo')}"
    tree.rails(INIT)
    assert slurm.check("IDLE", None, bad) == DRAIN and "bad.conf:1: " in slurm.syslog
    tree.set("mlx5_0", ACTIVE)
    assert (slurm.check("IDLE+DRAIN", NO_SM, bad), slurm.status) == ([], 2)


@pytest.mark.parametrize("tag", ["ib-ready", "ib-ready-slurm"])
def test_each_drain_and_resume_is_logged_under_both_names(slurm, tree, tag):
    tree.rails(INIT)
    slurm.check("IDLE")
    assert re.search(f"-t {tag} .* drained n7: no-sm: .* Try: check that a subnet manager runs", slurm.syslog)
    tree.set("mlx5_0", ACTIVE)
    slurm.check("IDLE+DRAIN", NO_SM)
    assert re.search(f"-t {tag} .* resumed n7: ready", slurm.syslog)


def test_a_mended_node_that_went_down_while_it_was_drained_keeps_slurms_reason_alone(slurm, tree):
    tree.rails(ACTIVE)
    assert slurm.check("DOWN+DRAIN+NOT_RESPONDING", NO_SM + " : Not responding") == [*UNDRAIN, "Reason=Not responding"]


def test_a_resume_is_judged_by_the_state_that_it_leaves(slurm, tree, tmp_path):
    tree.rails(ACTIVE)
    slurm.check("UNKNOWN+DRAIN", NO_SM)
    assert slurm.status == 0 and "resumed n7" in slurm.syslog
    (tmp_path / "refuse-update").touch()
    slurm.check("IDLE+DRAIN", NO_SM)
    assert slurm.status == 3 and "resumed n7" not in slurm.syslog
