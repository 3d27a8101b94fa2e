import contextlib
import socket

import pytest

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
