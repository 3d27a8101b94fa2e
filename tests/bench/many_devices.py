"""How --check grows with the number of devices."""
from collections.abc import Sequence
from pathlib import Path

from bench.common import command, heading, medians, row
from support.process import run
from support.sysfs import ACTIVE, Tree

SIZES = (256, 1024, 2560)
RUNS = 21
# How much dearer a further device may be in the upper range than in the lower. Quadratic growth would give 2.8.
LINEAR = 1.5


def peak_kib(words: list[str]) -> int:
    # A child of Python would start with Python's peak as its own.
    return int(run(["/usr/bin/time", "--format=%M", *words]).err)


def descriptors_needed(words: list[str]) -> int:
    return next(limit for limit in range(4, 1 << 16) if run(["prlimit", f"--nofile={limit}", *words]).code == 0)


def growth_row(what: str, unit: str, figures: Sequence[float]) -> None:
    lower, upper = ((figures[step + 1] - figures[step]) / (SIZES[step + 1] - SIZES[step]) for step in (0, 1))
    row(f"{what} a device, below and above {SIZES[1]}", f"{lower:.2f} {unit}, {upper:.2f} {unit}", "linear",
        upper <= LINEAR * lower)


def measure(binary: Path, scratch: Path) -> None:
    heading(f"--check --min-ports=all on many devices, median of {RUNS} interleaved runs")
    commands = []
    for size in SIZES:
        tree = Tree(scratch / str(size))
        tree.rails(*[ACTIVE] * size)
        commands.append(command(binary, tree, "--check", "--min-ports=all"))
    times = medians(commands, RUNS)
    memory = [peak_kib(words) for words in commands]
    descriptors = [descriptors_needed(words) for words in commands]
    for size, elapsed, kib, limit in zip(SIZES, times, memory, descriptors):
        row(f"{size}: time, peak memory, descriptors", f"{elapsed:.1f} ms, {kib} KiB, {limit}")
    growth_row("time", "ms", times)
    growth_row("memory", "KiB", memory)
    row("further descriptors", str(descriptors[2] - descriptors[0]), "none", descriptors[2] == descriptors[0])
