"""Each unit that wants the gate starts it again. Only the first start of a boot may wait."""
import pytest

from support.notify import NotifySocket
from support.sysfs import ACTIVE, INIT
from support.waiting import PATIENCE

# A gate that waits this long outlasts the patience of the test.
LONG = f"--timeout={10 * PATIENCE:.0f}s"


@pytest.fixture
def host(sandbox, tree):
    tree.add("ibrail0", INIT)
    return sandbox.cli()


@pytest.fixture
def given_up(host, closing):
    result = host.run("--timeout=200ms", env=closing(NotifySocket()).env)
    assert result.code == 1 and "timed out after 200ms" in result.err
    return host


def assert_waits(process, tree):
    process.await_err("no-sm: ")
    tree.set("ibrail0", ACTIVE)
    assert process.finish().code == 0


def test_later_starts_fail_at_once_and_say_why(given_up, notify):
    for _ in range(2):
        result = given_up.run(LONG, env=notify.env)
        assert result.code == 1 and result.out.startswith("no-sm: ") and "timed out" not in result.err
        assert "already given up in this boot" in result.err
    assert "already given up in this boot" in notify.statuses()[-1] and not notify.ready()


def test_a_later_start_opens_once_the_link_is_there(given_up, tree, notify):
    tree.set("ibrail0", ACTIVE)
    assert given_up.run(LONG, env=notify.env).code == 0 and notify.ready()


def test_the_retry_still_waits_and_the_gate_then_opens(given_up, tree, notify, closing):
    assert_waits(given_up.start("--retry", env=closing(NotifySocket()).env), tree)
    assert given_up.run(LONG, env=notify.env).code == 0 and notify.ready()


def test_a_start_that_does_not_wait_does_not_skip_the_settle_time(given_up, tree, notify):
    tree.set("ibrail0", ACTIVE)
    result = given_up.run(LONG, "--settle=200s", env=notify.env)
    assert result.code == 1 and result.out.startswith("settling: ") and not notify.ready()


def test_the_settle_time_of_the_retry_opens_the_gate(given_up, tree, notify):
    tree.set("ibrail0", ACTIVE)
    assert given_up.run("--retry", "--settle=100ms", env=notify.env).code == 0
    assert given_up.run(LONG, "--settle=200s", env=notify.env).code == 0


def test_a_link_that_goes_again_after_the_retry_makes_no_one_wait(given_up, tree, notify):
    tree.set("ibrail0", ACTIVE)
    assert given_up.run("--retry", env=notify.env).code == 0
    tree.set("ibrail0", INIT)
    assert given_up.run(LONG, env=notify.env).code == 1


def test_the_next_boot_waits_again(given_up, sandbox, tree, notify):
    sandbox.reboot()
    assert_waits(given_up.start(LONG, env=notify.env), tree)


def test_a_wait_that_a_person_runs_still_waits(given_up, tree):
    assert_waits(given_up.start(LONG), tree)


def test_a_person_who_gives_up_does_not_cut_the_gate_short(host, tree, notify):
    assert host.run("--timeout=100ms").code == 1
    assert_waits(host.start(LONG, env=notify.env), tree)


def test_a_gate_that_failed_on_a_typo_has_not_given_up(host, sandbox, tree, notify):
    sandbox.write("/etc/ib-ready.conf", "typo\n")
    assert host.run(env=notify.env).code == 2
    sandbox.write("/etc/ib-ready.conf", "")
    assert_waits(host.start(LONG, env=notify.env), tree)


@pytest.mark.parametrize("port, flags, start", [(ACTIVE, [], "ready: 1/1 ports"), (INIT, ["--wait=no"], "no-sm: "),
                                                (INIT, ["--infiniband=off"], "no-infiniband: ")])
def test_the_last_status_says_that_it_is_from_the_boot_and_where_to_look(ib, tree, notify, port, flags, start):
    tree.rails(port)
    result = ib.run(*flags, env=notify.env)
    status = notify.statuses()[-1]
    assert status.startswith(start) and "at boot" in status and "ib-ready --status" in status
    assert result.code == 0 and "at boot" not in result.out, "scripts read the line"


def test_the_status_of_the_monitor_is_the_present(monitor, tree, notify):
    tree.rails(ACTIVE)
    monitor()
    assert "at boot" not in notify.await_status("ready: 1/1 ports")
