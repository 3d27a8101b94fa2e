"""A private root folder, for tests of what ib-ready does with /etc, /run and a /sys that it takes for real."""
import contextlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support.cli import Cli

# Without capabilities, file modes bind root as they bind anyone.
WITHOUT_PRIVILEGE = ["setpriv", "--inh-caps=-all", "--bounding-set=-all"]


@contextlib.contextmanager
def privilege_to_mount() -> Iterator[list[str]]:
    """Gives the prefix that runs a command as a root who may mount."""
    if os.geteuid() == 0 and subprocess.run(["unshare", "--mount", "true"]).returncode == 0:
        yield []
        return
    # Where user namespaces are restricted, sudo only creates one. Processes and files stay the caller's own.
    sudo = ["sudo", "setpriv", f"--reuid={os.getuid()}", f"--regid={os.getgid()}", "--clear-groups",
            "--inh-caps=+sys_admin", "--ambient-caps=+sys_admin"]
    holder = ["unshare", "--map-root-user", "--mount", "sh", "-c", "echo $$; read -r _"]
    for prefix in ([], sudo):
        with subprocess.Popen(prefix + holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            if process.stdout and (pid := process.stdout.readline().strip()):
                yield ["nsenter", f"--user=/proc/{pid}/ns/user", "--preserve-credentials"]
                return
    raise AssertionError("these tests need a mount namespace: run them as root, or allow user namespaces or sudo")


class Sandbox:
    """Has the host's programs and libraries, the fake tree as /sys, and an empty /etc, /run, /dev and /var."""

    def __init__(self, root: Path, binary: Path, sysfs: Path, privilege: list[str]) -> None:
        self.root, self._binary, self._sysfs, self._privilege = root, binary, sysfs, privilege
        self._clis: list[Cli] = []
        own = ["dev", "etc", "host", "run", "sys", "usr", "usr/lib", "usr/local", "var", "var/lib", "var/lib/ib-ready"]
        for folder in own:
            (root / folder).mkdir(parents=True)
        for entry in [*Path("/").iterdir(), *Path("/usr").iterdir(), *Path("/usr/lib").iterdir(),
                      Path("/etc/ld.so.cache")]:
            inside = entry.relative_to("/")
            if str(inside) not in own and not entry.name.startswith("ib-ready"):
                (root / inside).symlink_to("/host" / inside)

    def close(self) -> None:
        for cli in self._clis:
            cli.close()

    def path(self, inside: str) -> Path:
        path = self.root / inside.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, inside: str, text: str) -> None:
        self.path(inside).write_text(text)

    def reboot(self) -> None:
        shutil.rmtree(self.root / "run")
        (self.root / "run").mkdir()

    def cli(self, *setup: str, privileged: bool = True, sysfs: bool = True, host: str = "node1") -> Cli:
        """`setup` is shell commands to run in the root folder before it is entered."""
        steps = [f"cd {shlex.quote(str(self.root))}", f"hostname {host}", "mount -n --rbind / host", *setup]
        if sysfs:
            steps.append(f"mount -n --bind {shlex.quote(str(self._sysfs))} sys")
        if not privileged:
            steps.append("for d in run var; do mount -n --bind $d $d && mount -n -o remount,bind,ro $d; done")
        steps.append('exec unshare --root=. "$@"')
        self._clis.append(Cli([*self._privilege, "unshare", "--mount", "--uts", "sh", "-c", " && ".join(steps), "sh",
                               *([] if privileged else WITHOUT_PRIVILEGE), f"/host{self._binary.resolve()}"]))
        return self._clis[-1]
