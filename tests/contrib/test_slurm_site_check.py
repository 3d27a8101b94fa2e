"""A node that the site's own HealthCheckProgram fails is not resumed."""
import pytest

from contrib.node import MARK, NO_LINK, NO_SM, UNDRAIN, with_old_reason, write_script
from support.sysfs import ACTIVE, POLLING
from support.waiting import SLACK, until


class Site:
    def __init__(self, node):
        self.node, self.program = node, node.root / "site-check"

    def check_is(self, code, **config):
        write_script(self.program, f"#!/bin/sh\necho >>{self.program}.runs\n{code}\n")
        self.node.change(config={"HealthCheckInterval": "300 sec", "HealthCheckNodeState": "ANY",
                                 "HealthCheckProgram": str(self.program), **config})

    @property
    def runs(self):
        path = self.program.with_suffix(".runs")
        return len(path.read_text()) if path.exists() else 0

    def start_held_check(self):
        """Starts slurm-health-check, and holds it in the site's check. Gives a function that lets it end."""
        go = self.node.root / "go"
        self.check_is(f"until [ -e {go} ]; do sleep 0.02; done")
        process = self.node.start(self.node.health_check)
        until(lambda: self.runs)

        def finish():
            go.touch()
            assert process.finish().code == 0
        return finish


@pytest.fixture
def site(node, tree):
    """The node has our drain, and its link is back."""
    tree.rails(ACTIVE)
    node.set("IDLE+DRAIN", NO_SM)
    return Site(node)


def test_a_failing_check_keeps_the_node_out_until_it_passes(node, site, each_release):
    site.check_is("echo; echo 'ERROR:  nhc:  /tmp is full' >&2; echo more; exit 1")
    reason = f"site-check: {site.program} ends with status 1: ERROR: nhc: /tmp is full{MARK}"
    assert (node.check(), node.status) == ([f"Reason={reason}"], 0)
    assert f"Try: fix what {site.program} reports" in node.syslog
    assert (node.check(), node.syslog) == ([], "")
    site.check_is("exit 0")
    assert (node.check(), site.runs) == ([UNDRAIN], 3)


def test_a_down_node_keeps_slurms_reason_while_the_check_fails(node, site):
    site.check_is("exit 5")
    assert node.check("DOWN+DRAIN", with_old_reason(NO_SM, "Not responding")) == [
        f"Reason=site-check: {site.program} ends with status 5; was: Not responding{MARK}"]


def test_odd_output_makes_a_short_and_plain_reason(node, site):
    site.check_is(r"printf '\033[31m* caf\303\251\000\377\r%05000d\n' 0; exit 1")
    node.check()
    state, reason = node.record
    text = reason.removeprefix(f"site-check: {site.program} ends with status 1: ").removesuffix(MARK)
    assert state == "IDLE+DRAIN" and reason.endswith(MARK)
    assert text.startswith("[31m* caf 000") and len(text) <= 150 and text.isascii() and text.isprintable()


def test_a_check_that_hangs_is_ended_and_counts_as_failed(node, site):
    node.shorten("site_check.sh", site_check_limit=0.3)
    site.check_is("sleep 40")
    assert node.run(node.health_check).seconds < 0.3 + 3 * SLACK
    assert node.record == ("IDLE+DRAIN", f"site-check: {site.program} does not end within 0.3 s{MARK}")


def test_a_process_that_the_check_leaves_behind_holds_nothing_up(node, site):
    go = node.root / "go"
    site.check_is(f"timeout 40 sh -c 'until [ -e {go} ]; do sleep 0.05; done' & exit 1")
    try:
        node.check()
        site.check_is("exit 0")
        assert node.check() == [UNDRAIN]
    finally:
        go.touch()


def test_the_check_runs_as_under_slurmd(node, site):
    site.check_is(f'echo "$#:$PWD:$SLURMD_NODENAME:$SLURM_CONF:$OTHER" >{node.root}/seen')
    assert node.check(None, None, "--min-ports=1", env={"SLURM_CONF": "/opt/slurm.conf", "OTHER": "x"}) == [UNDRAIN]
    assert (node.root / "seen").read_text() == "0:/:n7:/opt/slurm.conf:\n"


@pytest.mark.parametrize("port, record", [(ACTIVE, ["IDLE"]), (ACTIVE, ["IDLE+DRAIN", "bad DIMM"]),
                                          (ACTIVE, ["IDLE+DRAIN+POWERING_DOWN", NO_SM]), (POLLING, [])])
def test_the_check_runs_only_before_a_resume(node, site, tree, port, record):
    site.check_is("exit 1")
    tree.set("mlx5_0", port)
    node.check(*record)
    assert (node.status, site.runs) == (0, 0)


@pytest.mark.parametrize("state, interval, states, runs", [
    ("IDLE", 300, "IDLE", 1), ("IDLE", 300, "CYCLE,IDLE", 1), ("MIXED", 300, "IDLE", 0),
    ("ALLOCATED", 300, "CYCLE,IDLE", 0), ("ALLOCATED", 300, "CYCLE,ANY", 1), ("ALLOCATED", 300, "CYCLE", 1),
    ("MIXED", 300, "IDLE,MIXED", 1), ("IDLE", 0, "ANY", 0), ("IDLE", 0, "START_ONLY", 1),
])
def test_the_check_runs_only_where_slurm_would_run_it(node, site, each_release, state, interval, states, runs):
    site.check_is("exit 1", HealthCheckInterval=f"{interval} sec", HealthCheckNodeState=states)
    node.check(f"{state}+DRAIN", NO_SM)
    assert (site.runs, node.record[0]) == (runs, f"{state}+DRAIN" if runs else state)


def test_a_program_that_this_node_lacks_does_not_keep_it_out(node, site):
    site.check_is("exit 1")
    site.program.unlink()
    assert node.check() == [UNDRAIN]


def test_our_own_script_is_not_run_again_even_through_a_link(node, site):
    site.check_is("")
    site.program.unlink()
    site.program.symlink_to(node.health_check)
    assert node.check() == [UNDRAIN]
    assert not (node.run_folder / "site-check-output").exists()


def test_a_check_that_calls_our_script_and_then_fails_keeps_the_node_out(node, site):
    site.check_is(f"{node.health_check} --min-ports=1; exit 1")
    assert (node.check(), site.runs) == ([f"Reason=site-check: {site.program} ends with status 1{MARK}"], 1)


def test_a_check_that_calls_our_script_resumes_the_node_once(node, site):
    site.check_is(f"exec {node.health_check} --min-ports=1")
    assert (node.check(), site.runs) == ([UNDRAIN], 1)
    node.set("IDLE+DRAIN", NO_SM)
    assert (node.run(site.program).code, node.updates, site.runs) == (0, [UNDRAIN], 3)


def test_a_check_that_calls_our_script_finds_slurms_commands_as_it_does_under_slurmd(node, site):
    node.move_slurm_off_the_path()
    site.check_is(f"exec {node.health_check} --min-ports=1")
    node.run(site.program)
    assert node.record == ("IDLE", None)


def test_the_stricter_flags_of_such_a_check_keep_the_node_out(node, site):
    site.check_is(f"exec {node.health_check} --min-ports=2")
    [update] = node.check()
    assert update.startswith("Reason=too-few-ports: ")
    assert (node.check(), node.status) == ([], 0)


@pytest.mark.parametrize("status", [0, 1])
def test_a_reason_that_the_check_sets_stays(node, site, status):
    site.check_is(f"{node.root}/system/scontrol update NodeName=n7 State=DRAIN Reason='NHC: bad DIMM'; exit {status}")
    node.check()
    assert node.record == ("IDLE+DRAIN", "NHC: bad DIMM")


def test_a_link_that_fails_during_the_check_keeps_the_node_out(node, site, tree):
    finish = site.start_held_check()
    tree.set("mlx5_0", POLLING)
    finish()
    assert node.updates == [f"Reason={NO_LINK}"]


def test_a_prolog_that_fails_during_the_check_keeps_the_node_out(node, site):
    finish = site.start_held_check()
    assert node.run(node.prolog, "--min-ports=2").code == 1
    finish()
    assert node.record == ("IDLE+DRAIN", NO_SM)


def test_a_second_run_does_not_resume_the_node_during_the_check(node, site):
    finish = site.start_held_check()
    assert (node.check(), node.status, site.runs) == ([], 0, 1)
    finish()
    assert node.updates == [UNDRAIN]
