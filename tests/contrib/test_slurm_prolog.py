"""slurm-prolog keeps jobs off a node that is certainly unfit, and off no other."""
import time

import pytest

from contrib.node import DRAIN, MARK, NO_SM, UNDRAIN
from support.sysfs import ACTIVE, INIT
from support.waiting import SLACK, until


def prolog(node, *flags):
    return node.run(node.prolog, *flags, SLURM_JOB_ID="42").code


def fail_without_slurm(node, tree, seconds_ago):
    """Fails the Prolog while it cannot drain the node, and gives the time of that."""
    tree.rails(INIT)
    node.trouble("refuse")
    assert prolog(node) == 1
    node.trouble(None)
    return node.age_prolog_failure(seconds_ago)


@pytest.mark.parametrize("ports", [[ACTIVE], []], ids=["ready", "no-infiniband"])
def test_a_healthy_node_calls_nothing_and_writes_nothing(node, tree, ports):
    tree.rails(*ports)
    result = node.run(node.prolog)
    assert (result.code, result.out, result.err) == (0, "", "")
    assert (node.calls, node.syslog, list(node.run_folder.iterdir())) == ([], "", [])


def calls_to_slurm(node):
    return [call for call in node.calls if not call.startswith("systemctl ")]


@pytest.mark.parametrize("awaits_mounts", [False, True])
class TestWithoutACertainFault:
    @pytest.fixture(autouse=True)
    def healthy(self, node, tree, awaits_mounts):
        tree.rails(ACTIVE)
        if awaits_mounts:
            node.await_mounts()

    def test_invalid_settings_let_the_job_start(self, node, config):
        config.write_text("typo")
        assert (prolog(node), calls_to_slurm(node)) == (0, [])

    @pytest.mark.parametrize("flag", ["--min-ports=many", "--min-mtu=4096"], ids=["bad-flag", "cannot-tell"])
    def test_no_verdict_lets_the_job_start(self, node, flag):
        assert (prolog(node, flag), calls_to_slurm(node)) == (0, [])

    @pytest.mark.parametrize("code", ["kill -KILL $$", "exit 127", "exit 10", "echo 'error: broken' >&2; exit 1"])
    def test_a_broken_program_lets_the_job_start(self, node, code):
        node.replace_program(code)
        assert (prolog(node), node.calls) == (0, [])


@pytest.mark.parametrize("missing", ["bin/ib-ready", "libexec/slurm/refuse-job", "libexec/slurm/check.sh"])
def test_a_broken_installation_lets_the_job_start(node, tree, missing):
    tree.rails(ACTIVE)
    node.await_mounts()
    (node.root / missing).unlink()
    assert (node.start(node.prolog).finish().code, node.updates) == (0, [])


@pytest.mark.parametrize("state", ["ALLOCATED", "MIXED+DYNAMIC_NORM"])
def test_a_certain_fault_drains_the_node_and_then_fails(node, tree, each_release, state):
    tree.rails(INIT)
    node.set(state)
    wakes = node.listen_for_wakes()
    assert (prolog(node), node.updates) == (1, [DRAIN])
    assert "job 42 does not start: no-sm: " in node.syslog
    assert wakes() == b"\n"
    assert not [call for call in node.calls if call.startswith("scontrol show")]


def test_the_flags_go_to_the_check(node, tree):
    tree.rails(ACTIVE)
    assert prolog(node, "--min-ports=2") == 1
    assert node.record[1].startswith("too-few-ports: ")


def test_a_link_that_returns_during_the_prolog_still_leaves_our_reason(node):
    once = node.root / "has-run"
    node.replace_program(f"[ ! -e {once} ] || exec echo 'ready: 1/1 ports'\n"
                         f": >{once}; echo '{NO_SM.removesuffix(MARK)}'; exit 1")
    assert (prolog(node), node.updates) == (1, [DRAIN])


@pytest.mark.parametrize("reason", [NO_SM, "bad DIMM"])
def test_a_drained_node_keeps_its_reason_and_refuses_the_job(node, tree, reason):
    tree.rails(INIT)
    node.set("MIXED+DRAIN", reason)
    assert (prolog(node), node.updates) == (1, [])


def test_a_missing_mount_is_a_certain_fault(node, tree):
    tree.rails(ACTIVE)
    node.add_mount("home.mount", "/home")
    node.await_mounts()
    assert (prolog(node), node.updates) == (1, [f"State=DRAIN Reason=no-mount: /home is not mounted yet{MARK}"])
    node.add_mount("home.mount", "/home", mounted=True)
    assert (prolog(node), node.updates) == (0, [])
    node.trouble("refuse", "systemctl")
    assert (prolog(node), node.updates) == (0, [])


def test_invalid_settings_do_not_hide_a_missing_mount(node, tree, config):
    tree.rails(ACTIVE)
    config.write_text("typo")
    node.add_mount("home.mount", "/home")
    node.await_mounts()
    assert prolog(node) == 1
    assert node.record[1].startswith("no-mount: /home is not mounted yet; decided while the settings are invalid")


def test_slurms_commands_are_found_beside_slurmd(node, tree):
    tree.rails(INIT)
    node.move_slurm_off_the_path()
    assert (prolog(node), node.updates) == (1, [DRAIN]), node.syslog


def test_a_fifo_that_nobody_reads_does_not_hold_the_prolog(node, tree):
    tree.rails(INIT)
    node.run("/usr/bin/mkfifo", node.wake)
    assert prolog(node) == 1


@pytest.mark.parametrize("trouble, logged", [("refuse", "Unable to contact"), ("hang", "gave no answer within 1 s")])
def test_the_job_is_refused_even_if_slurm_cannot_be_reached(node, tree, trouble, logged):
    tree.rails(INIT)
    node.shorten("client.sh", call_limit=1)
    node.trouble(trouble)
    result = node.run(node.prolog)
    assert (result.code, node.record) == (1, ("IDLE", None))
    assert logged in node.syslog and result.seconds < 1 + 3 * SLACK


@pytest.mark.parametrize("reason", ["Prolog error", "batch job complete failure", "resumed by ib-ready : Prolog error",
                                    "Prolog error : Not responding"])
def test_slurms_drain_for_our_failed_prolog_is_adopted(node, tree, reason):
    failed_at = fail_without_slurm(node, tree, seconds_ago=3600)
    assert node.check("IDLE+DRAIN", reason, since=failed_at + 2) == [f"Reason={NO_SM}"]
    tree.set("mlx5_0", ACTIVE)
    assert node.check("IDLE+DRAIN", reason, since=failed_at + 2) == [UNDRAIN]


@pytest.mark.parametrize("reason, seconds_later", [("Prolog error", 600), ("Prolog error", -600), ("Epilog error", 2),
                                                   ("Prolog error, see ticket 12", 2)])
def test_another_drain_is_not_adopted(node, tree, reason, seconds_later):
    failed_at = fail_without_slurm(node, tree, seconds_ago=3600)
    assert node.check("IDLE+DRAIN", reason, since=failed_at + seconds_later) == []
    tree.set("mlx5_0", ACTIVE)
    assert node.check() == []


def test_the_error_of_the_sites_own_prolog_is_not_adopted(node, tree):
    tree.rails(ACTIVE)
    assert prolog(node) == 0
    assert node.check("IDLE+DRAIN", "Prolog error", since=int(time.time())) == []


def test_no_resume_comes_before_slurm_has_learnt_of_the_failure(node, tree):
    tree.rails(INIT)
    assert prolog(node) == 1
    tree.set("mlx5_0", ACTIVE)
    failed_at = node.age_prolog_failure(8)
    assert node.check() == [UNDRAIN]
    [resumed_at] = [when for call, when in node.get("calls") if call.endswith(UNDRAIN)]
    assert resumed_at >= failed_at + 10


def test_a_link_that_fails_again_during_that_wait_keeps_the_node_out(node, tree):
    tree.rails(INIT)
    assert prolog(node) == 1
    tree.set("mlx5_0", ACTIVE)
    node.clear_logs()
    node.age_prolog_failure(7)
    check = node.start(node.health_check)
    until(lambda: node.calls)
    tree.set("mlx5_0", INIT)
    assert (check.finish().code, node.updates) == (0, [])


def test_of_many_jobs_at_once_one_drains_and_none_ends_before_that(node, tree):
    tree.rails(INIT)
    node.trouble(1, "sinfo")
    jobs = [node.start(node.prolog) for _ in range(16)]
    until(lambda: not all(job.running() for job in jobs))
    assert node.record == ("IDLE+DRAIN", NO_SM)
    assert [job.finish().code for job in jobs] == [1] * 16
    assert node.updates == [DRAIN]
    assert len(node.calls) < 8, node.calls
