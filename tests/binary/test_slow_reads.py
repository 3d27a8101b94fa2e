"""Firmware that is healthy, but slow to answer."""
import time

import pytest

from support.metrics import samples
from support.sysfs import ACTIVE, INIT


@pytest.mark.parametrize("mode", ["--check", "--status", "--timeout=0", "--timeout=12s"])
@pytest.mark.parametrize("times", [[150] * 36, range(600, 1400, 100)], ids=["many", "uneven"])
def test_slow_ports_pass(ib, tree, slow, mode, times):
    tree.rails(*[ACTIVE] * len(times))
    result = ib.run(mode, "--min-ports=all", env=slow(*times))
    assert (result.code, result.out.splitlines()[-1]) == (0, f"ready: {len(times)}/{len(times)} ports")
    assert result.seconds >= max(times) / 1000


@pytest.mark.parametrize("times", [[600], [20, 1100]], ids=["one", "uneven"])
def test_slow_ports_settle(ib, tree, slow, times):
    tree.rails(*[ACTIVE] * len(times))
    result = ib.run("--settle=2s", "--timeout=15s", "--min-ports=all", env=slow(*times))
    assert result.code == 0 and result.seconds >= 2 and "stalled" not in result.err


@pytest.mark.parametrize("port, code, start", [(ACTIVE, 0, "ready: "), (INIT, 1, "no-sm: ")])
def test_a_single_look_is_the_same_in_a_wait_and_a_check(ib, tree, slow, port, code, start):
    tree.rails(port)
    check, wait = (ib.run(mode, env=slow(3000)) for mode in ("--check", "--timeout=0"))
    assert check.code == wait.code == code and check.out == wait.out and check.out.startswith(start)


@pytest.mark.parametrize("mode", ["--check", "--timeout=0"])
def test_a_look_that_passes_still_waits_for_a_slow_port(ib, tree, slow, mode):
    tree.rails(ACTIVE, ACTIVE)
    assert ib.run(mode, env=slow(0, 400)).out == "ready: 2/2 ports\n"


def test_monitor_reports_no_loss(tree, monitor, notify, opens, slow):
    tree.rails(ACTIVE)
    process = monitor("--interval=1s", env=slow(1100))
    notify.await_status("ready: 1/1")
    opens(tree.port("mlx5_0") / "state").await_more(3)
    assert "link lost" not in process.err and "stalled" not in process.err


@pytest.mark.parametrize("milliseconds", [30, 220])
def test_slow_port_is_followed_while_another_is_stuck(ib, tree, slow, milliseconds):
    tree.rails(ACTIVE, INIT, ACTIVE)
    tree.stall("mlx5_2")
    wait = ib.start("--min-ports=2", "--debug", env=slow(milliseconds, 0))
    wait.await_err("mlx5_0:1 is ACTIVE")
    tree.set("mlx5_0", INIT)
    time.sleep(1.5)
    tree.set("mlx5_1", ACTIVE)
    wait.await_err("mlx5_0:1 link lost")
    assert wait.running(), "two ports were never up together"
    tree.set("mlx5_0", ACTIVE)
    assert wait.finish().code == 0


@pytest.mark.parametrize("milliseconds", [40, 600])
def test_wait_that_passes_shows_no_slow_port_as_stalled(ib, tree, slow, tmp_path, milliseconds):
    tree.rails(ACTIVE, ACTIVE)
    report = ib.run("--json", f"--textfile={tmp_path}/ib.prom", env=slow(0, milliseconds)).json()
    assert [port["reason"] for port in report["ports"]] == [None, None]
    assert samples((tmp_path / "ib.prom").read_text())["ib_ready_ports_ready"] == 2


def test_a_port_that_takes_longer_than_a_stall_opens_the_gate(ib, tree, slow):
    tree.rails(ACTIVE)
    result = ib.run("--timeout=28s", env=slow(5200))
    assert result.code == 0 and "mlx5_0:1 is stalled" in result.err


def test_a_port_whose_second_read_is_not_due_by_the_deadline_is_not_blamed(ib, tree, slow):
    tree.rails(ACTIVE)
    assert ib.run("--timeout=3s", env=slow(2000)).out.startswith("settling: mlx5_0:1 is up")
