"""Output for Nagios and Prometheus."""
import contextlib
import re
import signal
import socket
from pathlib import Path

import pytest

from support.metrics import samples
from support.process import run
from support.sysfs import ACTIVE, ETHERNET, INIT
from support.waiting import until

READY = 'ib_ready_verdict{verdict="ready"}'


@pytest.fixture
def textfile(tmp_path):
    (tmp_path / "collector").mkdir()
    return tmp_path / "collector/ib.prom"


@pytest.mark.parametrize("port, flags, code, start", [
    (ACTIVE, [], 0, "IB OK - ready: "),
    (ETHERNET, [], 0, "IB OK - no-infiniband: "),
    (INIT, [], 2, "IB CRITICAL - no-sm: "),
    (ACTIVE, ["--min-mtu=4096"], 3, "IB UNKNOWN - unsupported: "),
    (ACTIVE, ["--bogus"], 3, "IB UNKNOWN - "),
    (ACTIVE, ["--config=/no/such/file"], 3, "IB UNKNOWN - /no/such/file"),
])
def test_nagios_codes(ib, tree, port, flags, code, start):
    tree.rails(port)
    result = ib.run("--check", *flags, "--format=nagios")
    assert (result.code, len(result.out.splitlines())) == (code, 1) and result.out.startswith(start)


def test_nagios_performance_data(ib, tree):
    tree.rails(ACTIVE, INIT)
    tree.rename("mlx5_1", "a|b")
    _, data = ib.run("--check", "--format=nagios", "--min-ports=2").out.split("|")
    assert "ready_ports=1;;2:;0" in data.split()
    assert all(re.fullmatch(r"\w+=[\d.]+(;[\d.:]*){0,4}", item) for item in data.split())


def test_prometheus(ib, tree):
    tree.rails(ACTIVE, INIT, ETHERNET)
    result = ib.run("--check", "--format=prometheus", "--min-ports=all")
    assert result.code == 1
    assert samples(result.out) == {
        READY: 0, 'ib_ready_verdict{verdict="not-ready"}': 1, 'ib_ready_verdict{verdict="no-infiniband"}': 0,
        'ib_ready_reason{reason="no-sm"}': 1, "ib_ready_ports_ready": 1, "ib_ready_ports_wanted": 2,
        "ib_ready_settings_ok": 1,
        'ib_ready_port_ready{device="mlx5_0",port="1"}': 1, 'ib_ready_port_ready{device="mlx5_1",port="1"}': 0,
        'ib_ready_port_sm_lid{device="mlx5_0",port="1"}': 1, 'ib_ready_port_sm_lid{device="mlx5_1",port="1"}': 0}


@pytest.mark.needs_program("promtool")
@pytest.mark.parametrize("names", [[], ["mlx5_0", 'a"b\\c\nd', "e\udcff"]], ids=["no ports", "odd names"])
def test_promtool_accepts_the_file(ib, tree, textfile, names):
    for name in names:
        tree.add("new", ACTIVE)
        tree.rename("new", name)
    assert ib.run(f"--textfile={textfile}").code == 0
    with textfile.open() as metrics:
        result = run(["promtool", "check", "metrics"], stdin=metrics)
    assert result.code == 0, result


def test_wait_keeps_the_file_true_and_records_its_length(ib, tree, textfile):
    tree.rails(INIT)
    textfile.write_text(f"{READY} 1\n")
    wait = ib.start(f"--textfile={textfile}", "--settle=200ms", umask=0o077)
    until(lambda: samples(textfile.read_text())[READY] == 0)
    tree.set("mlx5_0", ACTIVE)
    assert wait.finish().code == 0
    metrics = samples(textfile.read_text())
    assert metrics[READY] == 1 and metrics["ib_ready_boot_wait_seconds"] >= 0.2
    assert textfile.stat().st_mode & 0o777 == 0o644, "node_exporter is another user"
    assert list(textfile.parent.iterdir()) == [textfile]


def test_check_replaces_the_file_by_rename(ib, tree, textfile):
    tree.rails(INIT)
    textfile.write_text("old 1\n")
    with textfile.open() as scrape_in_progress:
        result = ib.run("--check", "--format=prometheus", f"--textfile={textfile}")
        assert scrape_in_progress.read() == "old 1\n"
    assert textfile.read_text() == result.out


def test_monitor_keeps_the_file_current_and_fresh(tree, monitor, textfile):
    tree.rails(ACTIVE)
    monitor(f"--textfile={textfile}")
    until(textfile.exists)
    for port, ready in (INIT, 0), (ACTIVE, 1):
        tree.set("mlx5_0", port)
        until(lambda: samples(textfile.read_text())[READY] == ready)
    written = textfile.stat().st_mtime_ns
    assert until(lambda: textfile.stat().st_mtime_ns > written)
    assert list(textfile.parent.glob("*.prom")) == [textfile]


def test_a_check_by_rules_of_its_own_leaves_the_file_alone(ib, tree, config, textfile):
    tree.rails(ACTIVE)
    config.write_text(f"[Gate]\nTextfile={textfile}\n")
    assert ib.outcome() == "ready"
    assert ib.outcome("--min-ports=8") == "too-few-ports"
    assert samples(textfile.read_text())[READY] == 1


@pytest.fixture(params=["HOLD_OPEN", "HOLD_RENAME"])
def hung_disk(request, preload, tmp_path):
    """An environment in which the textfile cannot be written, and the function that ends the trouble."""
    hold = tmp_path / "hold"
    hold.touch()
    yield {**preload, request.param: str(hold)}, hold.unlink
    hold.unlink(missing_ok=True)


def writers(textfile):
    """The processes that may still write the file. A writer has the command line of the run that has started it."""
    found = []
    for command_line in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if f"--textfile={textfile}".encode() in command_line.read_bytes().split(b"\0"):
                found.append(command_line.parent.name)
    return found


def test_slow_file_does_not_delay_ready(ib, tree, notify, textfile, hung_disk, closing):
    env, _ = hung_disk
    tree.rails(ACTIVE)
    # The log goes to the notify socket too, so the socket has both in their true order.
    log = closing(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    log.connect(notify.address)
    wait = ib.start(f"--textfile={textfile}", env={**env, **notify.env}, stderr=log)
    until(lambda: notify.ready() and not wait.running(), notify.lines)
    lines = notify.lines()
    gave_up_on_the_file = [index for index, line in enumerate(lines) if str(textfile) in line]
    assert gave_up_on_the_file and lines.index("READY=1") < gave_up_on_the_file[0], lines


def test_slow_file_gets_the_last_verdict_after_the_wait_has_ended(ib, tree, notify, textfile, hung_disk):
    env, recover = hung_disk
    tree.rails(INIT)
    wait = ib.start(f"--textfile={textfile}", env={**env, **notify.env})
    notify.await_status("no-sm: ")
    tree.set("mlx5_0", ACTIVE)
    assert wait.finish().code == 0 and not textfile.exists()
    assert until(lambda: len(writers(textfile)) == 1, lambda: "the writer of the earlier verdict is still there")
    recover()
    until(lambda: not writers(textfile))
    assert samples(textfile.read_text())[READY] == 1 and list(textfile.parent.iterdir()) == [textfile]


def test_leftovers_of_a_killed_writer_are_removed(ib, tree, textfile):
    tree.rails(ACTIVE)
    foreign = {textfile.with_name(name) for name in ("other.prom.a1B2c3.tmp", "ib.prom.backup", "ib.prom.tmp")}
    for file in *foreign, textfile.with_name("ib.prom.a1B2c3.tmp"), textfile.with_name("ib.prom.Zz9Yy8.tmp"):
        file.write_text("ib_ready_")
    assert ib.outcome(f"--textfile={textfile}") == "ready"
    assert set(textfile.parent.iterdir()) == {*foreign, textfile}


@pytest.mark.parametrize("mode, end", [("--check", signal.SIGTERM), ("--timeout=10s", signal.SIGKILL)])
def test_file_that_a_monitor_keeps_is_left_to_it(ib, tree, monitor, textfile, mode, end):
    tree.rails(ACTIVE)
    process = monitor("--interval=1h", "--min-ports=2", f"--textfile={textfile}")
    until(textfile.exists)
    other = textfile.with_name("other.prom")
    assert [ib.run(mode, f"--textfile={file}").code for file in (textfile, other)] == [0, 0]
    until(other.exists)
    assert samples(textfile.read_text())[READY] == 0 and samples(other.read_text())[READY] == 1
    process.signal(end)
    process.finish()
    until(lambda: ib.run(mode, f"--textfile={textfile}").code == 0 and samples(textfile.read_text())[READY] == 1)


def test_slow_writer_does_not_put_an_older_verdict_over_a_newer_one(ib, tree, textfile, hung_disk):
    env, recover = hung_disk
    tree.rails(ACTIVE)
    assert ib.start("--check", f"--textfile={textfile}", env=env).finish().code == 0
    assert writers(textfile), "the slow writer outlives its check"
    tree.set("mlx5_0", INIT)
    assert ib.outcome(f"--textfile={textfile}") == "no-sm"
    recover()
    until(lambda: not writers(textfile))
    assert samples(textfile.read_text())[READY] == 0


def test_monitor_keeps_its_file_by_any_path(ib, tree, monitor, textfile, tmp_path):
    tree.rails(ACTIVE)
    monitor("--interval=1h", "--min-ports=2", f"--textfile={textfile}")
    until(textfile.exists)
    (tmp_path / "alias").symlink_to(textfile.parent)
    assert ib.outcome(f"--textfile={tmp_path}/alias/{textfile.name}") == "ready"
    assert samples(textfile.read_text())[READY] == 0
