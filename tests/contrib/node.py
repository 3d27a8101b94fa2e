"""The scripts, installed in a temporary folder, on a node n7 whose Slurm, systemd and syslog are stand-ins."""
import contextlib
import fcntl
import marshal
import os
import re
import shlex
import shutil
import sys
import time
from pathlib import Path

from support.process import Process

PROJECT = Path(__file__).parents[2]
SOURCES = {
    "share": ["contrib/slurm/slurm-*", "contrib/ib_ready.nhc.in"],
    "libexec": ["units/mounts.in", "units/leftovers.in"],
    "libexec/slurm": ["contrib/slurm/*.sh*", "contrib/slurm/follow-monitor.in", "contrib/slurm/refuse-job.in"],
}

MARK = " [ib-ready]"
NO_SM = "no-sm: mlx5_0:1 is INIT, no subnet manager has activated it (0/1 ports ready)" + MARK
NO_LINK = "no-link: mlx5_0:1 has no link to a switch (0/1 ports ready)" + MARK
DRAIN, UNDRAIN, RESUME = f"State=DRAIN Reason={NO_SM}", "State=UNDRAIN", "State=RESUME"
EARLIER_BOOT, THIS_BOOT = 1_000_000_000, 4_000_000_000


def with_old_reason(reason, old):
    return reason.replace(MARK, f"; was: {old}{MARK}")


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


class Node:
    def __init__(self, root, program, run_folder=None):
        """`program` is the command that runs ib-ready, and `run_folder` stands for /run/ib-ready."""
        self.root, self.run_folder = root, run_folder or root / "run/ib-ready"
        self.wake = Path(f"{self.run_folder}-slurm/wake")
        self.health_check, self.prolog = root / "share/slurm-health-check", root / "share/slurm-prolog"
        self._started = contextlib.ExitStack()
        for folder in self.run_folder, self.wake.parent, root / "etc/systemd/system":
            folder.mkdir(parents=True, exist_ok=True)
        self._install()
        self.replace_program(f'exec {shlex.join(map(str, program))} "$@"')
        for command in "system/sinfo", "system/scontrol", "system/systemctl":
            write_script(root / command, f"#!/bin/sh\nexec {sys.executable} -IS {Path(__file__).parent}/stand_in.py "
                                         f'{root} {Path(command).name} "$@"\n')
        write_script(root / "system/logger", f'#!/bin/sh\nprintf "%s\\n" "$*" >>{root}/syslog\n')
        write_script(root / "system/hostname", "#!/bin/sh\necho host3.example\n")
        (root / "syslog").touch()
        (root / "world").write_bytes(marshal.dumps({
            "release": "22.05", "keeps_reasons": False, "name": "n7", "aliases": "n7", "partitions": ["batch", "debug"],
            "config": {"HealthCheckInterval": "0 sec", "HealthCheckNodeState": "ANY", "HealthCheckProgram": "(null)"},
            "units": {"slurmd.service": {"MainPID": 0, "LoadState": "loaded", "ExecStart": ""},
                      "ib-ready.service": {"ActiveState": "active"},
                      "remote-fs.target": {"RequiredBy": "", "WantedBy": "multi-user.target"}},
            "aliases_of_full_name": "", "trouble": {}, "calls": [], "unknown_calls": []}))
        self.set("IDLE")
        self._slurmd = Path("/bin/sh")

    def _install(self):
        paths = {"@bindir@": self.root / "bin", "@libexecdir@": self.root / "libexec",
                 "@pkgdatadir@": self.root / "share", "/run/ib-ready": self.run_folder,
                 "/etc/systemd": self.root / "etc/systemd", "/etc/nhc": self.root / "etc/nhc",
                 " /etc/default/slurmd 2>": f" {self.root}/etc/slurmd 2>"}
        for folder, globs in SOURCES.items():
            for source in (source for glob in globs for source in PROJECT.glob(glob)):
                text = source.read_text()
                assert not re.search(r"/var/|/run/(?!ib-ready)", text), f"{source} would touch this host"
                assert source.suffix == ".in" or not re.search(r"@[a-z]+dir@", text), f"Meson does not fill {source}"
                text = re.sub("|".join(paths), lambda match: str(paths[match[0]]), text)
                # Even a script that starts without an environment must not find this host's logger or Slurm.
                path = f"case $PATH in *{self.root}/system*) ;; *) export PATH={self.root}/system:$PATH ;; esac"
                text = re.sub(r"\A#!.*", rf"\g<0>\n{path}", text)
                write_script(self.root / folder / source.name.removesuffix(".in"), text)

    def close(self):
        self._started.close()
        unknown_calls = self.get("unknown_calls")
        assert not unknown_calls, unknown_calls

    def shorten(self, script, **constants):
        """Gives other values to constants of a script in libexec/slurm."""
        path = self.root / "libexec/slurm" / script
        text = path.read_text()
        for name, value in constants.items():
            text, count = re.subn(rf"(?m)^{name}=\d+$", f"{name}={value}", text)
            assert count == 1, f"{script} has no constant {name}"
        path.write_text(text)

    def replace_program(self, code):
        write_script(self.root / "bin/ib-ready", f"#!/bin/sh\n{code}\n")

    def move_slurm_off_the_path(self):
        """As in /opt/slurm. Only the path of slurmd then tells where the commands are."""
        (self.root / "opt/bin").mkdir(parents=True)
        for command in "sinfo", "scontrol":
            (self.root / "system" / command).rename(self.root / "opt/bin" / command)
            write_script(self.root / "system" / command, "#!/bin/sh\nexit 127\n")
        (self.root / "opt/sbin").mkdir()
        self._slurmd = shutil.copy("/bin/sh", self.root / "opt/sbin/slurmd")

    @contextlib.contextmanager
    def world(self):
        """All that the stand-ins know, for reading and changing."""
        with open(self.root / "world", "r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield (world := marshal.load(file))
            file.seek(0)
            marshal.dump(world, file)

    def get(self, key):
        with self.world() as world:
            return world[key]

    def change(self, **values):
        with self.world() as world:
            world.update(values)

    def set(self, state, reason=None, next_state=None, registered=THIS_BOOT, since=EARLIER_BOOT):
        self.change(state=state, reason=reason, next_state=next_state, registered=registered,
                    since=since if reason else 0)

    def trouble(self, kind, *calls):
        """Calls that start with one of `calls` will "refuse", "hang", or take `kind` seconds. None ends that."""
        self.change(trouble=dict.fromkeys(calls or ("sinfo", "scontrol"), kind))

    def add_mount(self, unit, path, link="RequiredBy", mounted=False, starts_needed=1, by="remote-fs.target", **more):
        with self.world() as world:
            world["units"][unit] = {
                "Where": path, "Id": unit, "RequiredBy": "", "WantedBy": "", link: by, "LoadState": "loaded",
                "ActiveEnterTimestampMonotonic": 7654321 * mounted, **more,
                "starts": [], "starts_needed": starts_needed}

    def await_mounts(self):
        """As the gate does when it gives up."""
        (self.run_folder / "mounts-awaited").touch()

    def listen_for_wakes(self):
        """Gives a function that reads the wakes so far, in place of follow-monitor."""
        os.mkfifo(self.wake)
        fifo = self._started.enter_context(open(os.open(self.wake, os.O_RDWR | os.O_NONBLOCK), "rb", 0))
        return lambda: fifo.read(4096) or b""

    def age_prolog_failure(self, seconds):
        """Moves the failure into the past, and gives its new time."""
        then = int(time.time()) - seconds
        os.utime(self.run_folder / "prolog-failed", (then, then))
        return then

    @property
    def record(self):
        with self.world() as world:
            return world["state"], world["reason"]

    @property
    def calls(self):
        return [text for text, _ in self.get("calls")]

    @property
    def updates(self):
        return [call.split(" ", 3)[3] for call in self.calls if call.startswith("scontrol update ")]

    @property
    def syslog(self):
        return (self.root / "syslog").read_text()

    def clear_logs(self):
        self.change(calls=[])
        (self.root / "syslog").write_text("")

    def start(self, *command, **env):
        """Starts a script as slurmd does: with no PATH, and little else. A variable that is None is left out."""
        env = {"SLURMD_NODENAME": "n7", **{key: os.environ[key] for key in ("ASAN_OPTIONS", "UBSAN_OPTIONS")}, **env}
        variables = [f"{key}={value}" for key, value in env.items() if value is not None]
        return self._started.enter_context(
            Process(["env", "-i", *variables, self._slurmd, "-c", '"$@"; exit', "-", *command]))

    def run(self, *command, **env):
        self.clear_logs()
        result = self.start(*command, **env).finish()
        # bash goes on after most mistakes in a script.
        assert not re.search(r": line \d+: (?!\d+ Killed)", result.err), result.err
        self.status = result.code
        return result

    def check(self, state=None, reason=None, *flags, env=None, **record):
        """Runs slurm-health-check on the node in `state`, or else as it is. Returns the updates that it has made."""
        if state:
            self.set(state, reason, **record)
        self.run(self.health_check, *flags, **(env or {}))
        return self.updates
