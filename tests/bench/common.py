"""Timing, a typical host, and the form of the report."""
import os
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from support.sysfs import ACTIVE, DISABLED, ETHERNET, Tree

NO_ENVIRONMENT: dict[str, str] = {}
NO_OUTPUT = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)


def gpu_node(root: Path) -> Tree:
    """Eight NDR rails and four Ethernet ports, three of those down."""
    rail, unused = {**ACTIVE, "rate": "400 Gb/sec (4X NDR)"}, {**ETHERNET, **DISABLED}
    tree = Tree(root)
    tree.rails(rail, ETHERNET, unused, rail, rail, rail, rail, unused, unused, rail, rail, rail)
    return tree


def command(binary: Path, tree: Tree, *flags: str) -> list[str]:
    return [str(binary), tree.flag, "--config=/dev/null", *flags]


def milliseconds(words: list[str]) -> float:
    # Not subprocess, whose own work would blur a run of two milliseconds.
    start = time.perf_counter()
    pid = os.posix_spawn(words[0], words, NO_ENVIRONMENT, file_actions=[NO_OUTPUT])
    _, status = os.waitpid(pid, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {' '.join(words)}")
    return elapsed * 1000


def medians(commands: Sequence[list[str]], runs: int) -> list[float]:
    """The commands take turns, so that a change in the machine's load meets them all."""
    rounds = [[milliseconds(words) for words in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds)]


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def row(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"{'met' if met else 'MISSED'}: {target}" if target else ""
    print(f"  {what:<42}{figure:<32}{verdict}".rstrip(), flush=True)
