"""--check beside the least that a program of its kind can cost."""
import os
import re
import subprocess
from pathlib import Path

from bench.common import command, gpu_node, heading, medians, row
from support.sysfs import ACTIVE, Tree

RUNS = 1000
TARGET = 4


def build_empty_program(binary: Path, output: Path) -> None:
    headers = subprocess.check_output(["objdump", "--private-headers", binary], text=True)
    libraries = [f"-l:{name}" for name in re.findall(r"NEEDED +(\S+)", headers)]
    subprocess.run([os.environ.get("CXX", "g++"), "-O2", "-o", output, Path(__file__).with_name("empty.cpp"),
                    "-Wl,--no-as-needed", *libraries], check=True)


def measure(binary: Path, scratch: Path) -> None:
    heading(f"--check on 8 rails and 4 Ethernet ports, median of {RUNS} interleaved runs")
    build_empty_program(binary, scratch / "empty")
    check = command(binary, gpu_node(scratch / "sys"), "--check")
    empty, plain, every_rail = medians([[str(scratch / "empty")], check, [*check, "--min-ports=all"]], RUNS)
    row("empty program, same libraries, one fork", f"{empty:.2f} ms")
    row("--check", f"{plain:.2f} ms, {plain / empty:.2f} times", f"at most {TARGET} times", plain <= TARGET * empty)
    row("--check --min-ports=all", f"{every_rail:.2f} ms, {every_rail / empty:.2f} times")
    measure_slow_ports(binary, scratch)


def measure_slow_ports(binary: Path, scratch: Path) -> None:
    library, tree = scratch / "slow.so", Tree(scratch / "slow")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).parents[1] / "support/slow.c", "-ldl"],
                   check=True)
    tree.rails(*[ACTIVE] * 36)
    slowly = ["/usr/bin/env", f"LD_PRELOAD={library}", "SLOW_MS=150"]
    floor, time = medians([slowly + ["/bin/cat", str(tree.port("mlx5_0") / "state")],
                           slowly + command(binary, tree, "--check", "--min-ports=all")], 11)
    row("cat of one port of 150 ms", f"{floor:.0f} ms")
    row("--check on 36 ports of 150 ms each", f"{time:.0f} ms", "at most 0.5 s", 150 <= time <= 500)
