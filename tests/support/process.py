"""Runs a command to its end, or in the background."""
import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from support.waiting import PATIENCE, until

Command = Sequence[str | Path]


@dataclass
class Result:
    code: int
    out: str
    err: str
    seconds: float = field(compare=False)

    def json(self) -> Any:
        assert self.out, self
        return json.loads(self.out)


def contents(file: IO[bytes]) -> str:
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode()


class Process:
    """A command in the background. Output goes to files, so it never blocks and a stuck child holds no pipe."""

    def __init__(self, command: Command, env: Mapping[str, str] | None = None, **popen: Any) -> None:
        self._out, self._err = tempfile.TemporaryFile("a+b"), tempfile.TemporaryFile("a+b")
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": self._out, "stderr": self._err, **popen}
        self._started = time.monotonic()
        self._popen = subprocess.Popen(command, env={**os.environ, **(env or {})}, start_new_session=True, **streams)
        self.pid = self._popen.pid

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._popen.wait()
        self._out.close()
        self._err.close()

    @property
    def out(self) -> str:
        return contents(self._out)

    @property
    def err(self) -> str:
        return contents(self._err)

    def running(self) -> bool:
        return self._popen.poll() is None

    def signal(self, number: int) -> None:
        self._popen.send_signal(number)

    def children(self) -> list[int]:
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError, IndexError):
                state, parent = stat.read_text().rpartition(")")[2].split()[:2]
                if int(parent) == self.pid and state != "Z":
                    found.append(int(stat.parent.name))
        return found

    def await_err(self, text: str, times: int = 1) -> None:
        until(lambda: self.err.count(text) >= times or not self.running(), lambda: f"no {text!r} in\n{self.err}")
        assert self.err.count(text) >= times, f"ended without {text!r}:\n{self.err}"

    def finish(self, timeout: float = PATIENCE) -> Result:
        code = self._popen.wait(timeout)
        return Result(code, self.out, self.err, time.monotonic() - self._started)


def run(command: Command, env: Mapping[str, str] | None = None, timeout: float = PATIENCE, **popen: Any) -> Result:
    with Process(command, env, **popen) as process:
        return process.finish(timeout)
