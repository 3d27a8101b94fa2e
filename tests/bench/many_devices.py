"""How --check grows with the number of devices."""
import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from bench.common import command, heading, medians, row
from support.process import Process, run
from support.sysfs import ACTIVE, Tree

SIZES = (256, 1024, 2560)
RUNS = 21
# How much dearer a further device may be in the upper range than in the lower. Quadratic growth would give 2.8.
LINEAR = 1.5


def peak_kib(words: list[str]) -> int:
    # A child of Python would start with Python's peak as its own.
    return int(run(["/usr/bin/time", "--format=%M", *words]).err)


def peak_holdings(words: list[str]) -> tuple[int, int]:
    """The most child processes and descriptors in samples of one run."""
    children = descriptors = 0
    with Process(words) as process:
        while process.running():
            with contextlib.suppress(OSError):
                children = max(children, len(process.children()))
                descriptors = max(descriptors, len(os.listdir(f"/proc/{process.pid}/fd")))
    return children, descriptors


def growth_row(what: str, unit: str, figures: Sequence[float]) -> None:
    lower, upper = ((figures[step + 1] - figures[step]) / (SIZES[step + 1] - SIZES[step]) for step in (0, 1))
    row(f"{what} a device, below and above {SIZES[1]}", f"{lower:.2f} {unit}, {upper:.2f} {unit}", "linear",
        upper <= LINEAR * lower)


def measure(binary: Path, scratch: Path) -> None:
    heading(f"--check --min-ports=all on many devices, median of {RUNS} interleaved runs")
    commands, floors = [], []
    for size in SIZES:
        tree = Tree(scratch / str(size))
        tree.rails(*[ACTIVE] * size)
        commands.append(command(binary, tree, "--check", "--min-ports=all"))
        floors.append(["/bin/cat", *(str(tree.port(f"mlx5_{index}") / "state") for index in range(size))])
    both = medians(commands + floors, RUNS)
    times, floor_times = both[:len(SIZES)], both[len(SIZES):]
    memory = [peak_kib(words) for words in commands]
    holdings = [peak_holdings(words) for words in commands]
    for size, elapsed, floor, kib, (children, descriptors) in zip(SIZES, times, floor_times, memory, holdings):
        row(f"{size}: cat of each state", f"{floor:.1f} ms")
        row(f"{size}: --check, and its peak memory", f"{elapsed:.1f} ms, {kib} KiB")
        row(f"{size}: child processes, descriptors", f"{children}, {descriptors}", "at most 64 and 80",
            children <= 64 and descriptors <= 80)
    growth_row("time", "ms", times)
    growth_row("memory", "KiB", memory)
