"""How --check grows with the number of devices."""
from pathlib import Path

from bench.common import command, heading, medians, row
from support.process import run
from support.sysfs import ACTIVE, Tree

SIZES = (1, 256, 2560)
RUNS = 21
# What ten times the devices may cost: 10 with room for noise, and 16 since a vector grows from 256 to 4096.
LINEAR_TIME, LINEAR_MEMORY = 12, 16


def peak_kib(words: list[str]) -> int:
    # A child of Python would start with Python's peak as its own.
    return int(run(["/usr/bin/time", "--format=%M", *words]).err)


def descriptors_needed(words: list[str]) -> int:
    return next(limit for limit in range(4, 1 << 16) if run(["prlimit", f"--nofile={limit}", *words]).code == 0)


def growth_row(what: str, limit: int, one: float, some: float, many: float) -> None:
    growth = (many - one) / (some - one)
    row(f"{what} beyond one device, {SIZES[2]} to {SIZES[1]}", f"{growth:.1f} times", f"linear, {limit} at most",
        growth <= limit)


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
    growth_row("time", LINEAR_TIME, *times)
    growth_row("memory", LINEAR_MEMORY, *memory)
    row("further descriptors", str(descriptors[2] - descriptors[0]), "none", descriptors[2] == descriptors[0])
