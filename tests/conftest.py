"""Fixtures for every test that runs the real binary."""
import os
import re
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import qemu  # noqa: E402
from support.notify import NotifySocket  # noqa: E402
from support.sysfs import Tree  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--portable", action="store_true", help="test the packages of tools/package --portable")
    parser.addoption("--unprivileged", action="store_true",
                     help="skip the tests that need root, or a program that is not installed")
    parser.addoption("--arm", type=int, choices=[4096, 65536], metavar="PAGE_SIZE",
                     help="the program or package is for Arm: run it under qemu-user, with pages of that size")


def pytest_configure(config):
    config.addinivalue_line("markers", "no_sanitizer: cannot run on a build with ASan, or not in time")
    config.addinivalue_line("markers", "no_qemu(reason): cannot run under qemu-user")
    config.addinivalue_line("markers", "needs_program(name): runs that program, which not every host has")


def unmet_need(item):
    """Says why --unprivileged leaves out a test, or gives None."""
    if "privilege" in item.fixturenames:
        return "needs root or a user namespace"
    programs = [marker.args[0] for marker in item.iter_markers("needs_program")]
    if "slow_library" in item.fixturenames:
        programs.append("cc")
    return next((f"needs {program}" for program in programs if not shutil.which(program)), None)


def pytest_collection_modifyitems(config, items):
    for item in items:
        if config.getoption("--arm") and (marker := item.get_closest_marker("no_qemu")):
            item.add_marker(pytest.mark.skip(f"{item.originalname}: {marker.args[0]}"))
        if config.getoption("--unprivileged") and (need := unmet_need(item)):
            item.add_marker(pytest.mark.skip(f"{item.originalname}: {need}"))


@pytest.fixture(scope="session")
def runnable(request, tmp_path_factory):
    """Gives a path that runs a program on this host."""
    page_size = request.config.getoption("--arm")
    return lambda program: qemu.wrap(program, page_size, tmp_path_factory.mktemp("qemu")) if page_size else program


@pytest.fixture(scope="session")
def binary(runnable):
    path = Path(os.environ.get("IB_READY", Path(__file__).parents[1] / "build/main/src/ib-ready")).absolute()
    assert os.access(path, os.X_OK), f"{path} is missing: build it, or set IB_READY"
    return runnable(path)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """Keeps the binary from talking to a systemd that runs the tests themselves."""
    for name in ("NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID", "JOURNAL_STREAM", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SYSTEMD_PROC_CMDLINE", "")


@pytest.fixture(autouse=True)
def no_sanitizer_report(monkeypatch, tmp_path_factory):
    """Fails a test on a report from any process: a child's exit status never reaches the test."""
    folder = tmp_path_factory.mktemp("sanitizer")
    # Beside ASan, GCC's UBSan ignores log_path. So it aborts, and ASan logs the abort with its stack.
    for name, options in ("ASAN_OPTIONS", "handle_abort=1"), ("UBSAN_OPTIONS", "halt_on_error=1:abort_on_error=1"):
        monkeypatch.setenv(name, f"{os.environ.get(name, '')}:{options}:log_path={folder}/report")
    yield
    reports = "".join(path.read_text(errors="replace") for path in folder.iterdir())
    # No finding: the leak checker says this when an idle child is killed in the middle of its exit.
    assert not re.sub(r"==\d+==Unable to get registers from thread \d+\.\n", "", reports), reports


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path / "sys")


@pytest.fixture
def notify():
    socket = NotifySocket()
    yield socket
    socket.close()
