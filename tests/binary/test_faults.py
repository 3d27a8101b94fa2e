"""Trouble around ib-ready must cause no false READY=1, missed deadline, hang or crash."""
import contextlib
import json
import os
import signal
import time
from pathlib import Path

import pytest

from support.sysfs import ACTIVE, INIT
from support.waiting import SLACK, until


@pytest.mark.parametrize("stuck", [False, True], ids=["idle", "reading"])
def test_killed_children_are_replaced(ib, tree, notify, stuck):
    tree.rails(INIT)
    if stuck:
        tree.stall("mlx5_0")
    wait = ib.start(env=notify.env)
    for _ in range(4):
        children = until(wait.children)
        for pid in children:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        until(lambda: not set(children) & set(wait.children()))
    assert wait.running() and not notify.ready()
    tree.set("mlx5_0", ACTIVE)
    # One may have begun to read the FIFO since.
    for pid in wait.children() if stuck else []:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert wait.finish().code == 0 and notify.ready()


@pytest.mark.parametrize("address", ["{tmp}/no-socket", "{tmp}", "no-address"])
@pytest.mark.parametrize("port, code", [(ACTIVE, 0), (INIT, 1)])
def test_notify_socket_is_missing(ib, tree, tmp_path, address, port, code):
    tree.rails(port)
    result = ib.run("--timeout=0", env={"NOTIFY_SOCKET": address.format(tmp=tmp_path)})
    assert result.code == code and ("cannot send READY=1" in result.err) == (code == 0)


def test_deadline_holds_while_the_notify_socket_is_full(ib, tree, notify, fill):
    tree.rails(INIT)
    fill(notify.address)
    result = ib.run("--timeout=300ms", env=notify.env)
    assert result.code == 1 and result.seconds < 0.3 + SLACK


def test_ready_is_sent_once_the_notify_socket_has_room(ib, tree, notify, fill, opens):
    tree.rails(ACTIVE)
    fill(notify.address)
    reads = opens(tree.port("mlx5_0") / "state")
    wait = ib.start(env=notify.env)
    until(reads.count)
    time.sleep(0.5)
    assert wait.running()
    notify.await_ready()
    assert wait.finish().code == 0


@pytest.fixture(params=["closed", "reader gone", "disk full"])
def broken_output(request, closing):
    if request.param == "closed":
        return {"preexec_fn": lambda: os.closerange(0, 3)}
    if request.param == "disk full":
        output = closing(open("/dev/full", "w"))
    else:
        reader, writer = os.pipe()
        os.close(reader)
        output = closing(open(writer, "w"))
    return {"stdout": output, "stderr": output}


@pytest.mark.parametrize("mode", ["--timeout=0", "--check", "--status"])
@pytest.mark.parametrize("port, code", [(ACTIVE, 0), (INIT, 1)])
def test_broken_output_leaves_the_verdict_alone(ib, tree, notify, broken_output, mode, port, code):
    tree.rails(port)
    assert ib.run(mode, env=notify.env, **broken_output).code == code
    assert notify.ready() == (mode == "--timeout=0" and code == 0)


def test_settings_that_could_not_be_saved_are_a_failure(ib):
    with open("/dev/full", "w") as full:
        result = ib.run("--print-config", stdout=full)
    assert result.code != 0 and "No space left" in result.err


@pytest.fixture
def full_pipe(closing):
    reader, writer = os.pipe2(os.O_NONBLOCK)
    closing(open(reader))
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, bytes(4096))
    os.set_blocking(writer, True)
    return closing(open(writer, "w"))


@pytest.mark.parametrize("port, timeout, code", [(ACTIVE, "20s", 0), (INIT, "300ms", 1)])
def test_a_log_that_is_not_read_does_not_hold_the_wait(ib, tree, full_pipe, port, timeout, code):
    tree.rails(port)
    result = ib.run(f"--timeout={timeout}", stderr=full_pipe)
    assert result.code == code and result.seconds < 0.3 + SLACK


def test_output_that_is_not_read_holds_neither_the_boot_nor_a_signal(ib, tree, notify, full_pipe):
    tree.rails(ACTIVE)
    wait = ib.start(stdout=full_pipe, env=notify.env)
    notify.await_ready()
    wait.signal(signal.SIGTERM)
    assert wait.finish().code == -signal.SIGTERM


@pytest.mark.parametrize("blocking", [True, False])
def test_a_slow_reader_gets_the_whole_json(ib, tree, blocking):
    tree.rails(*[ACTIVE] * 200)
    reader, writer = os.pipe()
    os.set_blocking(writer, blocking)
    wait = ib.start("--json", stdout=writer)
    os.close(writer)
    wait.await_err("ready: ")
    time.sleep(1)
    with open(reader) as output:
        assert len(json.load(output)["ports"]) == 200


# The first snapshot comes after 200 ms, and logging it blocks for 100 ms.
@pytest.mark.parametrize("wait, code", [("yes", 1), ("no", 0)])
def test_a_deadline_that_passes_during_a_write_still_gets_its_verdict(ib, tree, config, full_pipe, wait, code):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0")
    config.write_text(f"[Gate]\nWait={wait}\n")
    result = ib.run("--timeout=280ms", stderr=full_pipe)
    assert result.code == code and "mlx5_0:1" in result.out


@pytest.mark.parametrize("setup, complaint", [
    ("true", "No such file"),
    ("mkdir run/disk && mount -n -t tmpfs -o ro none run/disk", "Read-only"),
    ("mkdir run/disk && mount -n -t tmpfs -o size=1 none run/disk && echo >run/disk/filler", "No space left"),
], ids=["missing", "read-only", "full"])
def test_textfile_that_cannot_be_written_does_not_hold_the_boot(sandbox, tree, notify, setup, complaint):
    tree.add("ibrail0", ACTIVE)
    result = sandbox.cli(setup).run("--textfile=/run/disk/ib.prom", env=notify.env)
    assert result.code == 0 and notify.ready()
    assert "/run/disk/ib.prom" in result.err and complaint in result.err


def test_monitor_outlasts_a_full_disk(sandbox, tree, opens):
    tree.add("ibrail0", ACTIVE)
    ib = sandbox.cli("mkdir run/disk", "mount -n -t tmpfs -o size=1 none run/disk", "echo old >run/disk/ib.prom")
    monitor = ib.start("--monitor", "--interval=20ms", "--textfile=/run/disk/ib.prom")
    monitor.await_err("No space left")
    opens(tree.port("ibrail0") / "state").await_more()
    assert monitor.err.count("No space left") == 1
    textfile = Path(f"/proc/{monitor.pid}/root/run/disk/ib.prom")
    assert textfile.read_text() == "old\n"
    until(lambda: os.listdir(textfile.parent) == ["ib.prom"])
    textfile.unlink()
    assert "ib_ready_verdict" in until(lambda: textfile.exists() and textfile.read_text())


def test_container_without_dev_run_journal_or_privilege(sandbox, tree):
    tree.add("ibrail0", INIT)
    ib = sandbox.cli(privileged=False)
    wait = ib.start()
    wait.await_err("no-sm: ")
    tree.set("ibrail0", ACTIVE)
    assert wait.finish().code == 0
    assert (ib.outcome(), ib.run("--status").code, ib.outcome("--min-mtu=4096")) == ("ready", 0, "unsupported")


def test_container_without_sysfs_cannot_tell(sandbox, notify):
    ib = sandbox.cli(sysfs=False)
    assert ib.outcome() == "no-access"
    assert ib.run("--timeout=0", env=notify.env).code == 3 and not notify.ready()


def test_device_list_that_may_not_be_read_is_no_pass(sandbox, tree):
    (tree.root / "class/infiniband").mkdir(mode=0)
    assert sandbox.cli(privileged=False).outcome() == "no-access"
