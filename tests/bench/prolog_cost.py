"""slurm-prolog on a healthy node, beside --check."""
import shutil
import subprocess
from pathlib import Path

from bench.common import NO_ENVIRONMENT, command, gpu_node, heading, medians, row

RUNS = 500
TARGET = 2
# /bin/sh is dash on Debian and Ubuntu, and bash on EL.
SHELLS = ("dash", "bash")
TEMPLATE = Path(__file__).parents[2] / "contrib/slurm/slurm-prolog.in"


def install_prolog(binary: Path, shell: str, folder: Path) -> Path:
    folder.mkdir()
    (folder / "ib-ready").symlink_to(binary)
    # Under the name sh, bash starts in its POSIX mode.
    (folder / "sh").symlink_to(shutil.which(shell) or f"/bin/{shell}")
    prolog = folder / "slurm-prolog"
    prolog.write_text(TEMPLATE.read_text().replace("#!/bin/sh", f"#!{folder}/sh").replace("@bindir@", str(folder)))
    prolog.chmod(0o755)
    return prolog


def require_a_healthy_verdict(prolog: Path, flags: list[str]) -> None:
    """The Prolog also passes when it cannot run ib-ready, and that would be fast."""
    trace = subprocess.run([prolog.with_name("sh"), "-x", prolog, *flags], env=NO_ENVIRONMENT, capture_output=True,
                           text=True).stderr
    if "ready: 8/8 ports" not in trace:
        raise SystemExit(f"the Prolog did not get a healthy verdict:\n{trace}")


def measure(binary: Path, scratch: Path) -> None:
    heading(f"slurm-prolog on the same healthy host, median of {RUNS} interleaved runs")
    check = command(binary, gpu_node(scratch / "sys"), "--check")
    flags = check[1:-1]
    prologs = [install_prolog(binary, shell, scratch / shell) for shell in SHELLS]
    for prolog in prologs:
        require_a_healthy_verdict(prolog, flags)
    plain, *times = medians([check, *([str(prolog), *flags] for prolog in prologs)], RUNS)
    row("--check", f"{plain:.2f} ms")
    for shell, time in zip(SHELLS, times):
        row(f"slurm-prolog under {shell}", f"{time:.2f} ms, {time / plain:.2f} times", f"at most {TARGET} times",
            time <= TARGET * plain)
