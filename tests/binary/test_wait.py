"""The wait, as systemd and a person at a terminal see it."""
import re
import signal
import time

import pytest

from support.sysfs import ACTIVE, ARMED, ETHERNET, INIT, POLLING
from support.waiting import until

SLOT = "0000:03:00.0"


def test_bring_up_behind_an_ethernet_device(ib, tree, notify):
    tree.add("irdma0", ETHERNET)
    tree.function(SLOT)
    wait = ib.start(env=notify.env)
    notify.await_status("no-driver: ")
    tree.add("mlx5_0", POLLING, address=SLOT)
    notify.await_status("no-link: ")
    for port, reason in (INIT, "no-sm: "), (ARMED, "not-active: "):
        tree.set("mlx5_0", port)
        assert ib.run("--check").out.strip() in notify.await_status(reason)
    assert not notify.ready()
    tree.set("mlx5_0", ACTIVE)
    result = wait.finish()
    assert (result.code, result.out) == (0, "ready: 1/1 ports\n")
    assert notify.lines().count("READY=1") == 1 and notify.statuses()[-1].startswith("ready: 1/1 ports; ")
    assert re.search("irdma0 seen.*mlx5_0 seen.*link up.*INIT.*ARMED.*ACTIVE.*ready: 1/1", result.err, re.DOTALL)
    times = [float(re.match(r"\[\+([\d.]+)s\] ", line)[1]) for line in result.err.splitlines()]
    assert times == sorted(times) and times[0] < times[-1]


@pytest.mark.parametrize("ports, flags, verdict", [
    ([ACTIVE], [], "ready"), ([], [], "no-infiniband"), ([ETHERNET], [], "no-infiniband"),
    ([POLLING], ["--infiniband=off"], "no-infiniband"), ([], ["--settle=1h"], "no-infiniband"),
])
def test_ends_at_once(ib, tree, notify, ports, flags, verdict):
    tree.rails(*ports)
    assert ib.run("--timeout=infinity", *flags, env=notify.env).code == 0
    assert notify.ready() and notify.statuses()[-1].startswith(verdict + ": ")


def test_only_changes_are_told(ib, tree, notify, opens):
    tree.rails(INIT)
    looks = opens(tree.port("mlx5_0") / "state")
    wait = ib.start(env=notify.env)
    wait.await_err("no-sm: ")
    notify.await_status("no-sm: ")
    before = wait.err, notify.lines()
    looks.await_more()
    assert (wait.err, notify.lines()) == before


def test_required_waits_for_a_hot_plugged_adapter(ib, tree, notify):
    wait = ib.start("--infiniband=required", env=notify.env)
    notify.await_status("no-adapter: ")
    tree.rails(ACTIVE)
    assert wait.finish().code == 0 and notify.ready()


@pytest.mark.parametrize("ports", ["", f"pci:{SLOT}", "guid:0x0200000000000101", "ibp3s0"])
def test_rename(ib, tree, notify, ports):
    tree.add("mlx5_0", INIT, address=SLOT)
    wait = ib.start(f"--ports={ports}", env=notify.env)
    wait.await_err("mlx5_0 seen")
    tree.rename("mlx5_0", "ibp3s0")
    notify.await_status("no-sm: ibp3s0:1")
    tree.set("ibp3s0", ACTIVE)
    assert wait.finish().code == 0 and notify.ready()


@pytest.mark.parametrize("how, reason", [("unbind", "no-driver: "), ("unplug", "no-adapter: ")])
def test_adapter_that_vanishes_is_awaited(ib, tree, notify, how, reason):
    tree.add("mlx5_0", INIT, address=SLOT)
    wait = ib.start(env=notify.env)
    notify.await_status("no-sm: ")
    getattr(tree, how)("mlx5_0")
    notify.await_status(reason)
    assert not notify.ready()
    tree.add("mlx5_0", ACTIVE, address=SLOT)
    result = wait.finish()
    assert result.code == 0 and "mlx5_0 is gone" in result.err


def test_adapter_that_turns_out_to_be_ethernet_ends_the_wait(ib, tree, notify):
    tree.function(SLOT, "0x028000")
    wait = ib.start(env=notify.env)
    notify.await_status("no-driver: ")
    tree.add("mlx4_0", ETHERNET, address=SLOT, driver="mlx4_core", pci_class="0x028000")
    assert wait.finish().out.startswith("no-infiniband: ") and notify.ready()


def test_rails_come_up_one_by_one(ib, tree, notify):
    tree.rails(*[INIT] * 8)
    wait = ib.start("--min-ports=8", env=notify.env)
    for rail in range(8):
        notify.await_status(f"({rail}/8 ports ready)")
        assert not notify.ready()
        tree.set(f"mlx5_{rail}", ACTIVE)
    assert wait.finish().out == "ready: 8/8 ports\n"


def test_deadline_gives_the_cause_and_what_to_try(ib, tree, notify):
    tree.rails(INIT)
    start = time.monotonic()
    result = ib.run("--timeout=1s", env=notify.env)
    assert time.monotonic() - start >= 1
    assert result.code == 1 and result.out.startswith("no-sm: ") and not notify.ready()
    for last_word in notify.statuses()[-1], result.err.splitlines()[-1]:
        assert result.out.strip() in last_word and "timed out" in last_word and "sminfo" in last_word


@pytest.mark.parametrize("port, code", [(ACTIVE, 0), (INIT, 1)])
def test_timeout_zero_looks_once(ib, tree, notify, port, code):
    tree.rails(port)
    result = ib.run("--timeout=0", "--json", env=notify.env)
    assert (result.code, notify.ready()) == (code, code == 0)
    assert result.json() == ib.check()


@pytest.mark.parametrize("timeout", ["infinity", "100y", "200000y"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_signal_never_yields_success(ib, tree, notify, number, timeout):
    tree.rails(INIT)
    # The tests themselves may run under nohup, or in the background.
    wait = ib.start(f"--timeout={timeout}", env=notify.env, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    notify.await_status("no-sm: ")
    wait.signal(number)
    assert wait.finish().code == -number and not notify.ready()


def test_stop_and_continue_do_not_end_it(ib, tree, notify):
    tree.rails(INIT)
    wait = ib.start(env=notify.env)
    notify.await_status("no-sm: ")
    wait.signal(signal.SIGSTOP)
    tree.set("mlx5_0", ACTIVE)
    wait.signal(signal.SIGCONT)
    assert wait.finish().code == 0


def test_wait_no_logs_the_verdict_and_releases_the_boot(ib, tree, config, notify):
    tree.rails(INIT)
    config.write_text("[Gate]\nWait=no\nTimeout=infinity\n")
    result = ib.run(env=notify.env)
    assert result.code == 0 and "no-sm: " in result.err
    assert notify.ready() and "no-sm: " in notify.statuses()[-1]
    assert ib.outcome() == "no-sm"


def test_live_line_counts_down_and_is_cleared(ib, tree, terminal):
    tree.rails(INIT, INIT, INIT)
    wait = ib.start("--min-ports=all", "--timeout=50s", stdout=terminal.fd, stderr=terminal.fd)
    first = until(lambda: re.match(r"(\d+)s left: no-sm: .*", terminal.screen()[-1]), terminal.raw)
    assert len(first[0]) < 100
    until(lambda: (now := re.match(r"(\d+)s left", terminal.screen()[-1])) and int(now[1]) < int(first[1]))
    for rail in range(3):
        tree.set(f"mlx5_{rail}", ACTIVE)
    assert wait.finish().code == 0
    terminal.await_text("ready: 3/3 ports\r\n")
    screen = "\n".join(terminal.screen())
    assert " left" not in screen and screen.count("ready: 3/3 ports") == 1 and screen.endswith("\n")


def test_no_live_line_in_a_file_or_on_a_dumb_terminal(ib, tree, terminal):
    tree.rails(INIT)
    in_file = ib.run("--timeout=200ms").err
    ib.run("--timeout=200ms", env={"TERM": "dumb"}, stderr=terminal.fd)
    terminal.await_text("timed out")
    assert not re.search("[\x1b\r]| left", in_file + terminal.raw().replace("\r\n", "\n"))
