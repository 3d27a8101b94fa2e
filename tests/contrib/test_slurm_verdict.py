"""How slurm-health-check turns each verdict into a drain, a resume or a new reason."""
import pytest

from contrib.node import DRAIN, MARK, NO_SM, UNDRAIN
from support.sysfs import ACTIVE, INIT

NO_VERDICT = [("--min-ports=many", 2, "--min-ports=many: expected"), ("--min-mtu=4096", 3, "unsupported: "),
              ("--quiet", 3, "no verdict")]
BAD_SETTINGS = "bad-settings: the settings of ib-ready are invalid" + MARK


@pytest.mark.parametrize("state, reason", [("IDLE", None), ("IDLE+DRAIN", "bad DIMM")])
@pytest.mark.parametrize("flag, status, logged", NO_VERDICT)
def test_without_a_verdict_it_only_logs(node, tree, state, reason, flag, status, logged):
    tree.rails(ACTIVE)
    assert (node.check(state, reason, flag), node.status) == ([], status)
    assert logged in node.syslog and "neither drained nor resumed" in node.syslog


@pytest.mark.parametrize("code", ["kill -KILL $$", "exit 127", "echo 'error: broken' >&2; exit 1", "exit 0"])
def test_a_broken_program_changes_nothing(node, code):
    node.replace_program(code)
    for record in ("IDLE", None), ("IDLE+DRAIN", NO_SM):
        assert node.check(*record) == []
        assert node.status > 1 and "neither drained nor resumed" in node.syslog


def test_a_warning_goes_to_the_log_and_not_into_the_reason(node, tree, tmp_path):
    tree.rails(INIT)
    assert node.check("IDLE", None, f"--textfile={tmp_path}/missing/ib-ready.prom") == [DRAIN]
    assert "cannot write the metrics" in node.syslog


def test_turning_the_gate_off_lifts_its_own_drain_and_no_other(node, tree):
    tree.rails(INIT)
    assert node.check("IDLE+DRAIN", NO_SM, "--infiniband=off") == [UNDRAIN]
    assert node.check("IDLE+DRAIN", "bad DIMM", "--infiniband=off") == []


def test_ignoring_the_only_port_returns_the_node(node, tree, config):
    tree.rails(INIT)
    assert node.check("IDLE") == [DRAIN]
    config.write_text("[Gate]\nIgnore=mlx5_0\n")
    assert (node.check(), node.status) == ([UNDRAIN], 0)
    assert "resumed n7: no-infiniband: mlx5_0 is ignored" in node.syslog


def test_the_reason_follows_invalid_settings_and_their_repair(node, tree, config):
    config.write_text("typo")
    tree.rails(INIT)
    assert node.check("IDLE") == [DRAIN.replace(MARK, "; decided while the settings are invalid" + MARK)]
    assert "site.conf:1: " in node.syslog
    tree.set("mlx5_0", ACTIVE)
    assert (node.check(), node.status) == ([f"Reason={BAD_SETTINGS}"], 2)
    assert "Try: ib-ready --check-config" in node.syslog
    assert node.check() == []
    config.write_text("")
    assert node.check() == [UNDRAIN]


def test_the_remark_on_invalid_settings_goes_when_they_are_repaired(node, tree, config):
    config.write_text("typo")
    tree.rails(INIT)
    node.check("IDLE")
    config.write_text("")
    assert node.check() == [f"Reason={NO_SM}"]


def test_a_rule_that_cannot_be_judged_replaces_a_cause_that_is_gone(node, tree):
    tree.rails(ACTIVE)
    node.check("IDLE+DRAIN", NO_SM, "--min-mtu=4096")
    state, reason = node.record
    assert (state, node.status) == ("IDLE+DRAIN", 3)
    assert reason.startswith("unsupported: ") and reason.endswith(MARK)
    assert node.check() == [UNDRAIN]


def test_the_node_stays_out_until_its_required_mounts_are_there(node, tree):
    node.add_mount("home.mount", "/home")
    node.add_mount("scratch.mount", "/scratch", "WantedBy")
    node.await_mounts()
    tree.rails(INIT)
    assert node.check("IDLE") == [DRAIN]
    tree.set("mlx5_0", ACTIVE)
    assert (node.check(), node.status) == ([f"Reason=no-mount: /home is not mounted yet{MARK}"], 0)
    assert "Try: systemctl status home.mount" in node.syslog
    node.add_mount("home.mount", "/home", mounted=True)
    assert node.check() == [UNDRAIN]


def test_a_silent_systemd_neither_drains_nor_resumes(node, tree):
    tree.rails(ACTIVE)
    node.await_mounts()
    node.trouble("refuse", "systemctl")
    assert (node.check("IDLE"), node.status) == ([], 3)
    assert node.check("IDLE+DRAIN", NO_SM) == [
        f"Reason=no-mount: systemd does not say which file systems are mounted{MARK}"]
