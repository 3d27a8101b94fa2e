import contextlib
import os
import socket
import subprocess
from pathlib import Path

import pytest

from support import qemu
from support.cli import Cli
from support.opens import Opens
from support.sandbox import Sandbox, privilege_to_mount
from support.terminal import Terminal


@pytest.fixture
def closing():
    """Closes what it is given when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "site.conf"
    path.touch()
    return path


@pytest.fixture
def ib(binary, tree, config, closing):
    """ib-ready on `tree` and `config`, and so cut off from the host's state and settings."""
    return closing(Cli([binary, tree.flag, f"--config={config}"]))


@pytest.fixture
def monitor(ib, notify):
    """Starts a fast monitor, and returns once it has had its first look."""
    def start(*flags, env=None):
        process = ib.start("--monitor", "--interval=20ms", *flags, env={**notify.env, **(env or {})})
        notify.await_ready()
        return process
    return start


@pytest.fixture
def opens(closing):
    return lambda path: closing(Opens(path))


@pytest.fixture
def terminal(closing, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    return closing(Terminal(columns=100))


@pytest.fixture(scope="session")
def privilege():
    with privilege_to_mount() as prefix:
        yield prefix


@pytest.fixture
def sandbox(tmp_path, binary, tree, privilege, closing):
    """On a /sys that it takes for real, ib-ready asks netlink first: use device names that no real host has."""
    return closing(Sandbox(tmp_path / "root", binary, tree.root, privilege))


@pytest.fixture
def fill(closing):
    """Fills the queue of a datagram socket, so that the next sender blocks."""
    def fill_queue(address):
        # A sender's own buffer may be full first; the queue is once a new sender cannot send.
        while True:
            sender = closing(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK))
            sent = 0
            with contextlib.suppress(BlockingIOError):
                while True:
                    sent += sender.sendto(b"FILLER=1", address)
            if not sent:
                return
    return fill_queue


@pytest.fixture(scope="session")
def slow_library(request, tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "slow.so"
    compiler = qemu.c_compiler() if request.config.getoption("--arm") else "cc"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, Path(__file__).parents[1] / "support/slow.c", "-ldl"],
                   check=True)
    return library


@pytest.fixture
def preload(request, slow_library, monkeypatch):
    """The environment that loads support/slow.c. ASan would refuse to be loaded second."""
    monkeypatch.setenv("ASAN_OPTIONS", f"{os.environ['ASAN_OPTIONS']}:verify_asan_link_order=0")
    if request.config.getoption("--arm"):
        return {"QEMU_SET_ENV": f"LD_PRELOAD={slow_library}"}
    return {"LD_PRELOAD": str(slow_library)}


@pytest.fixture
def slow(preload):
    """Gives an environment in which reading the state of mlx5_N takes the Nth time, or else the last."""
    return lambda *milliseconds: {**preload, "SLOW_MS": ",".join(map(str, milliseconds))}


@pytest.fixture
def no_leak_check(monkeypatch):
    """ASan's leak check needs a process and descriptors of its own."""
    monkeypatch.setenv("ASAN_OPTIONS", f"{os.environ['ASAN_OPTIONS']}:detect_leaks=0")
