"""Firmware that never answers, played by a FIFO."""
import os
import signal
import time

import pytest

from support.sysfs import ACTIVE, INIT
from support.waiting import SLACK, until


@pytest.fixture(autouse=True)
def stuck_adapter(tree):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0")


@pytest.mark.parametrize("mode", [[], ["--check"], ["--status"], ["--counters"]])
def test_deadline_holds(ib, notify, mode):
    result = ib.run(*mode, "--timeout=500ms", env=notify.env)
    assert result.code == 1 and "stalled" in result.out + result.err and not notify.ready()
    assert 0.5 <= result.seconds < 0.5 + SLACK


def test_check_ends_by_itself_whatever_the_files_say(ib, config):
    config.write_text("[Gate]\nTimeout=infinity\n")
    result = ib.run("--check")
    assert result.code == 1 and result.out.startswith("stalled: ") and result.seconds < 5 + SLACK


@pytest.mark.parametrize("mode", [[], ["--check"]])
def test_stuck_adapters_do_not_hide_a_healthy_one(ib, tree, mode):
    for index in range(1, 8):
        tree.add(f"mlx5_{index}", ACTIVE)
        tree.stall(f"mlx5_{index}")
    tree.add("mlx5_8", ACTIVE)
    assert ib.run(*mode, "--timeout=20s").out == "ready: 1/1 ports\n"


def test_a_check_that_passes_does_not_wait_long_for_it(ib, tree):
    tree.add("mlx5_1", ACTIVE)
    result = ib.run("--check", "--timeout=20s")
    assert result.code == 0 and result.seconds < 3 + SLACK


def test_other_adapters_are_still_followed_and_readers_do_not_pile_up(ib, tree, notify, opens):
    tree.add("mlx5_1", INIT)
    wait = ib.start(env=notify.env)
    notify.await_status("no-sm: ")
    opens(tree.port("mlx5_1") / "state").await_more(8)
    assert len(wait.children()) <= 3
    tree.set("mlx5_1", ACTIVE)
    assert wait.finish().code == 0


def test_wait_ends_when_the_firmware_recovers(ib, tree, notify):
    wait = ib.start(env=notify.env)
    notify.await_status("stalled: ")
    with open(tree.port("mlx5_0") / "state", "w") as pending_read:
        tree.set("mlx5_0", ACTIVE)
        pending_read.write("4: ACTIVE\n")
    assert wait.finish().code == 0


def test_nothing_is_left_holding_the_callers_pipe(ib):
    reader, writer = os.pipe()
    with open(reader) as output:
        ib.run("--check", "--timeout=300ms", stdout=writer, stderr=writer)
        os.close(writer)
        assert output.read().startswith("stalled: ")


def test_readers_die_with_the_wait(ib):
    wait = ib.start()
    readers = until(wait.children)
    wait.signal(signal.SIGKILL)
    assert until(lambda: not any(is_alive(pid) for pid in readers))


def is_alive(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_monitor_reports_it_and_goes_on(tree, monitor, notify):
    tree.add("mlx5_1", ACTIVE)
    process = monitor("--min-ports=all")
    notify.await_status("stalled: ")
    tree.set("mlx5_1", INIT)
    process.await_err("mlx5_1:1 link lost")


def test_monitor_calls_it_stalled_after_five_seconds_and_never_lost(tree, monitor, notify, opens):
    tree.set("mlx5_0", ACTIVE)
    process = monitor()
    notify.await_status("ready: ")
    start = time.monotonic()
    # The read that gets stuck then begins after `start`, so no load on this machine can break the lower bound.
    opens(tree.port("mlx5_0") / "state").await_more(2)
    tree.stall("mlx5_0")
    notify.await_status("stalled: ")
    assert 5 <= time.monotonic() - start < 15, "tests/unit/watch.cpp checks the exact time"
    process.await_err("mlx5_0:1 is stalled")
    with open(tree.port("mlx5_0") / "state", "w") as pending_read:
        tree.set("mlx5_0", ACTIVE)
        pending_read.write("4: ACTIVE\n")
    notify.await_status("ready: ")
    assert "link lost" not in process.err


def test_an_active_from_before_a_stall_is_not_believed(ib, tree, notify):
    tree.set("mlx5_0", ACTIVE)
    tree.stall("mlx5_0", "lid")
    wait = ib.start(env=notify.env)
    notify.await_status("stalled: ")
    with open(tree.port("mlx5_0") / "lid", "w") as pending_read:
        tree.set("mlx5_0", INIT)
        pending_read.write("0x12\n")
    notify.await_status("no-sm: ")
    assert not notify.ready()
    tree.set("mlx5_0", ACTIVE)
    assert wait.finish().code == 0


def test_a_long_check_does_not_add_a_late_answer_to_an_old_one(ib, tree, opens):
    tree.add("mlx5_1", ACTIVE)
    reads = opens(tree.port("mlx5_1") / "lid")
    check = ib.start("--check", "--min-ports=2", "--timeout=20s")
    until(reads.count)
    tree.set("mlx5_1", INIT)
    time.sleep(6)
    with open(tree.port("mlx5_0") / "state", "w") as pending_read:
        tree.set("mlx5_0", ACTIVE)
        pending_read.write("4: ACTIVE\n")
    assert check.finish().out.startswith("no-sm: mlx5_1:1")


@pytest.mark.parametrize("port, flags", [(INIT, []), (ACTIVE, ["--settle=3.9s"])])
def test_firmware_that_gets_stuck_shortly_before_the_deadline_is_named(ib, tree, notify, port, flags):
    tree.set("mlx5_0", port)
    wait = ib.start("--timeout=4s", *flags, env=notify.env)
    notify.await_status("0/1" if port is INIT else "settling: ")
    tree.stall("mlx5_0")
    assert wait.finish().out.startswith("stalled: mlx5_0:1")


def test_a_long_check_does_not_believe_an_active_that_stalled_on_its_way(ib, tree):
    check = ib.start("--check", "--timeout=20s")
    with open(tree.port("mlx5_0") / "state", "w") as pending_read:
        tree.set("mlx5_0", {"state": INIT["state"]})
        time.sleep(5.5)
        pending_read.write("4: ACTIVE\n")
    assert check.finish().out.startswith("no-sm: ")
