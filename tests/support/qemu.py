"""Runs an Arm program under qemu-user, with no binfmt handler."""
import shlex
import shutil
import subprocess
from pathlib import Path

TOOLS = Path(__file__).parents[2] / "tools"


def tool(name: str, *arguments: str) -> str:
    return subprocess.check_output([TOOLS / name, *arguments], text=True).strip()


def c_compiler() -> str:
    return tool("toolchain", "aarch64", "printenv", "CC")


def wrap(program: Path, page_size: int, folder: Path) -> Path:
    """A script in `folder` that becomes the program, with the same process ID."""
    # The program may be in /var/tmp, which a sandbox cannot see.
    (folder / "arm").mkdir()
    copy = shutil.copy(program, folder / "arm")
    # With pointer authentication, as on Grace, but by a cipher that is quick to emulate.
    command = ["qemu-aarch64", "-cpu", "max,pauth-impdef=on", "-p", str(page_size), "-L", tool("arm-libraries"),
               str(copy)]
    script = folder / program.name
    # Not dash, which cannot read a script under the limits on descriptors that some tests set.
    script.write_text(f'#!/bin/bash\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    return script
