"""--monitor."""
import json
import os
import re
import signal
import time
from pathlib import Path

import pytest

from support.sysfs import ACTIVE, INIT, POLLING, replace
from support.waiting import until


@pytest.fixture(autouse=True)
def rail(tree):
    tree.add("mlx5_0", ACTIVE, address="0000:03:00.0")
    tree.count("mlx5_0", symbol_error=0, link_downed=0)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_starts_whatever_the_verdict_and_stops_cleanly(tree, monitor, notify, number):
    tree.set("mlx5_0", INIT)
    process = monitor()
    notify.await_status("no-sm: ")
    process.signal(number)
    assert process.finish().code == 0


@pytest.mark.parametrize("change, message", [
    ({"lid": "0x20"}, "mlx5_0:1 LID changed from 18 to 32"),
    ({"sm_lid": "0x2"}, "mlx5_0:1 SM LID changed from 1 to 2"),
    ({"rate": "100 Gb/sec (2X HDR)"}, "mlx5_0:1 rate dropped from 200 to 100 Gb/s"),
    ({"counters/symbol_error": "7"}, "symbol_error +7"),
    ({"counters/link_downed": "2"}, "mlx5_0:1 flapped"),
])
def test_change_is_logged_once(tree, monitor, opens, change, message):
    process = monitor()
    before = process.err
    tree.set("mlx5_0", change)
    process.await_err(message)
    opens(tree.port("mlx5_0") / "state").await_more()
    changes = [line for line in process.err.removeprefix(before).splitlines() if "ports ready)" not in line]
    assert len(changes) == 1


@pytest.mark.parametrize("how", ["link", "driver"])
def test_outage_is_told_with_its_length_and_nothing_latches(tree, monitor, notify, how):
    process = monitor()
    start = time.monotonic()
    if how == "link":
        tree.set("mlx5_0", POLLING)
    else:
        tree.unbind("mlx5_0")
    notify.await_status("no-link: " if how == "link" else "no-driver: ")
    time.sleep(0.2)
    tree.add("mlx5_0", ACTIVE, address="0000:03:00.0")
    notify.await_status("ready: 1/1")
    seconds, milliseconds = re.search(r"outage of (?:([\d.]+)s ?)?(?:([\d.]+)ms)?", process.err).groups(0)
    assert 0.2 <= float(seconds) + float(milliseconds) / 1000 <= time.monotonic() - start + 0.05
    assert process.err.count("ready: 1/1 ports") == 2


def test_flapping_port_neither_floods_the_log_nor_drowns_its_sibling(tree, monitor, notify):
    tree.add("mlx5_1", ACTIVE)
    process = monitor("--min-ports=all")
    for _ in range(30):
        for port, status in (INIT, "no-sm: "), (ACTIVE, "ready: "):
            tree.set("mlx5_0", port)
            notify.await_status(status)
    assert len(process.err.splitlines()) < 45 and "too often" in process.err
    tree.set("mlx5_1", POLLING)
    process.await_err("mlx5_1:1 link lost")


def test_json_has_every_verdict_though_the_log_is_limited(tree, monitor, notify):
    process = monitor("--json")
    for _ in range(15):
        for port, status in (INIT, "no-sm: "), (ACTIVE, "ready: "):
            # One file alone, or a poll between two writes would give one more verdict.
            tree.set("mlx5_0", {"state": port["state"]})
            notify.await_status(status)
    assert [json.loads(line)["verdict"] for line in process.out.splitlines()] == ["ready", *["not-ready", "ready"] * 15]


def test_edits_are_followed_and_good_settings_kept_over_bad_ones(tree, config, monitor, notify):
    process = monitor()
    replace(config, b"[Require]\nMinRate=400\n")
    notify.await_status("slow-link: ")
    replace(config, b"[Require]\nMinRat=100\n")
    process.await_err(f"{config}:2: ")
    tree.set("mlx5_0", {"rate": "300 Gb/sec (12X EDR)"})
    assert notify.await_status("300").startswith("slow-link: ")
    assert process.err.count("mlx5_0 seen") == 1


@pytest.mark.parametrize("text, status", [("MinRate=400", "slow-link: "), ("MinRat=400", "ready: ")])
def test_a_reload_ends_whatever_the_settings_are(config, monitor, notify, text, status):
    process = monitor("--interval=1h")
    config.write_text(f"[Require]\n{text}\n")
    process.signal(signal.SIGHUP)
    until(lambda: notify.lines().count("READY=1") == 2, notify.lines)
    assert notify.lines().count("RELOADING=1") == 1 and notify.statuses()[-1].startswith(status)


def test_watchdog_is_fed_between_rare_looks_and_past_stuck_firmware(tree, monitor, notify):
    tree.stall("mlx5_0")
    monitor("--interval=1h", env={"WATCHDOG_USEC": "200000"})
    before = notify.lines().count("WATCHDOG=1")
    assert until(lambda: notify.lines().count("WATCHDOG=1") >= before + 3, notify.lines)


def test_between_looks_it_sleeps_and_holds_nothing(tree, monitor, opens):
    process = monitor("--interval=1h")
    looks = opens(tree.port("mlx5_0") / "state")
    until(lambda: not process.children())
    tree.set("mlx5_0", POLLING)
    time.sleep(0.3)
    assert looks.count() == 0
    held = [os.readlink(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()]
    assert [path for path in held if path.startswith(f"{tree.root}/")] == []


def test_switching_off_and_on_is_no_outage(config, monitor, notify):
    process = monitor()
    replace(config, "[Gate]\nInfiniBand=off\n")
    notify.await_status("turned off")
    replace(config, "")
    process.await_err("ready: 1/1", times=2)
    assert "is gone" not in process.err and "outage" not in process.err


def test_it_wakes_the_slurm_unit_when_a_health_check_has_seen_what_it_missed(sandbox, tree, notify, closing):
    def was_woken():
        return bool(wake.read())

    def poll():
        before = notify.lines().count("READY=1")
        monitor.signal(signal.SIGHUP)
        until(lambda: notify.lines().count("READY=1") > before)

    tree.rename("mlx5_0", "ibrail0")
    tree.set("ibrail0", POLLING)
    os.mkfifo(sandbox.path("/run/ib-ready-slurm/wake"))
    wake = closing(open(os.open(sandbox.path("/run/ib-ready-slurm/wake"), os.O_RDWR | os.O_NONBLOCK), "rb", 0))
    root = sandbox.cli()
    monitor = root.start("--monitor", "--interval=1h", env=notify.env)
    notify.await_ready()
    assert was_woken()
    poll()
    assert not was_woken()

    tree.set("ibrail0", ACTIVE)
    assert root.run("--check", "--health").code == 0
    tree.set("ibrail0", POLLING)
    poll()
    assert was_woken()
    poll()
    assert not was_woken()
