"""What the monitor costs while nothing happens, and whether it grows when much does."""
import contextlib
import os
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from bench.common import command, gpu_node, heading, row
from support.notify import NotifySocket
from support.process import Process
from support.sysfs import ACTIVE, Tree

PORTS = 250
CHANGES = 100_000


@contextlib.contextmanager
def monitor(words: list[str]) -> Iterator[tuple[int, NotifySocket]]:
    with contextlib.closing(NotifySocket()) as notify:
        # The watchdog as in the shipped unit, since feeding it might take wake-ups.
        with Process(words, {**notify.env, "WATCHDOG_USEC": "120000000"}, stderr=subprocess.DEVNULL) as process:
            notify.await_ready()
            yield process.pid, notify


def total(pid: int, file: str, fields: str) -> int:
    return sum(map(int, re.findall(rf"^(?:{fields}):\s+(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE)))


def wake_ups(pid: int) -> int:
    return sum(total(pid, f"task/{task}/status", r"\w+_ctxt_switches") for task in os.listdir(f"/proc/{pid}/task"))


def holdings(pid: int) -> tuple[int, int]:
    """KiB of heap, stack and data, and descriptors: the least of many samples, since a look takes more for a while."""
    samples = []
    for _ in range(200):
        samples.append((total(pid, "smaps_rollup", "Anonymous"), len(os.listdir(f"/proc/{pid}/fd"))))
        time.sleep(0.003)
    return min(kib for kib, _ in samples), min(descriptors for _, descriptors in samples)


def measure_idle(binary: Path, scratch: Path) -> None:
    heading("The monitor, idle, on 8 rails and 4 Ethernet ports")
    with monitor(command(binary, gpu_node(scratch / "idle"), "--monitor")) as (pid, _):
        time.sleep(0.5)
        before = wake_ups(pid)
        time.sleep(9)
        woken = wake_ups(pid) - before
        row("wake-ups in 9 s between two looks", str(woken), "none", woken == 0)
        # Code is page cache, and counts as private only while no other program uses the same library.
        private = total(pid, "smaps_rollup", "Anonymous")
        row("private memory: heap, stack and data", f"{private} KiB", "under 2 MB", private * 1024 < 2e6)
        with_code = total(pid, "smaps_rollup", "Private_Clean|Private_Dirty")
        row("with code that nothing else maps now", f"{with_code} KiB")


def flap(tree: Tree, notify: NotifySocket, changes: int) -> None:
    """Waits for the monitor after each round, so that it sees every change."""
    for _ in range(changes // PORTS // 2):
        for state, status in ("2: INIT", f"(0/{PORTS} ports ready)"), ("4: ACTIVE", f"ready: {PORTS}/{PORTS}"):
            for index in range(PORTS):
                tree.set(f"mlx5_{index}", {"state": state})
            notify.await_status(status)


def measure_growth(binary: Path, scratch: Path) -> None:
    heading(f"The monitor before and after {CHANGES:,} changes of state on {PORTS} ports")
    tree = Tree(scratch / "busy")
    tree.rails(*[ACTIVE] * PORTS)
    words = command(binary, tree, "--monitor", "--interval=50ms", "--min-ports=all", f"--textfile={scratch}/ib.prom")
    with monitor(words) as (pid, notify):
        flap(tree, notify, CHANGES // 10)  # lets the heap reach its working size
        kib_before, descriptors_before = holdings(pid)
        flap(tree, notify, CHANGES)
        kib, descriptors = holdings(pid)
    # The smallest allocation is 32 bytes, so a leak shows well above the heap's own drift.
    row("heap, stack and data", f"{kib_before} KiB, then {kib} KiB", "under a byte a change",
        (kib - kib_before) * 1024 < CHANGES)
    row("descriptors", f"{descriptors_before}, then {descriptors}", "no growth", descriptors <= descriptors_before)


def measure(binary: Path, scratch: Path) -> None:
    measure_idle(binary, scratch)
    measure_growth(binary, scratch)
