"""What reaches the journal's socket."""
import contextlib
import socket

import pytest

from support.sysfs import ACTIVE, INIT
from support.waiting import until


@pytest.fixture
def journal(sandbox, closing, monkeypatch):
    """Returns the entries so far, each as a dictionary of its fields."""
    listener = closing(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK))
    # The whole path can be too long for a socket.
    monkeypatch.chdir(sandbox.path("/run/systemd/journal/socket").parent)
    listener.bind("socket")
    entries = []

    def read():
        with contextlib.suppress(BlockingIOError):
            while True:
                entries.append(dict(line.split("=", 1) for line in listener.recv(65536).decode().splitlines()))
        return entries
    return read


def test_bring_up_has_structured_fields(sandbox, tree, journal):
    tree.add("ibrail0", INIT)
    wait = sandbox.cli().start()
    until(lambda: any(entry.get("IB_REASON") == "no-sm" for entry in journal()), journal)
    tree.set("ibrail0", ACTIVE)
    assert wait.finish().code == 0
    events = {entry["IB_EVENT"]: entry for entry in journal()}
    assert list(events) == ["adapter-seen", "link-up", "port-state", "verdict", "port-active"]
    assert {"IB_DEVICE": "ibrail0", "IB_PORT": "1", "IB_SM_LID": "1"}.items() <= events["port-active"].items()
    assert "ready: 1/1 ports" in events["verdict"]["MESSAGE"]
    assert all(len(entry["MESSAGE_ID"]) == 32 and int(entry["IB_ELAPSED_USEC"]) > 0 for entry in journal())


def test_deadline_is_an_error_that_carries_the_line(sandbox, tree, journal):
    tree.add("ibrail0", INIT)
    line = sandbox.cli().run("--timeout=0").out.strip()
    assert journal()[-1]["PRIORITY"] == "3" and line in journal()[-1]["MESSAGE"]


@pytest.mark.parametrize("flag", ["--check", "--status", "--sysfs-root=/sys"])
def test_health_checks_and_stand_in_trees_stay_out_of_it(sandbox, tree, journal, flag):
    tree.add("ibrail0", ACTIVE)
    assert sandbox.cli().run(flag).code == 0
    assert journal() == []


def test_journal_that_is_not_read_does_not_hold_the_boot(sandbox, tree, journal, notify, fill):
    fill("socket")
    tree.add("ibrail0", INIT)
    wait = sandbox.cli().start(env=notify.env)
    notify.await_status("no-sm: ")
    tree.set("ibrail0", ACTIVE)
    assert wait.finish().code == 0 and notify.ready()


def test_health_checks_log_each_change_of_their_verdict_once(sandbox, tree, journal):
    tree.add("ibrail0", ACTIVE)
    ib = sandbox.cli()
    for port in ACTIVE, ACTIVE, INIT, INIT, ACTIVE:
        tree.set("ibrail0", port)
        ib.run("--check", "--health")
    assert [(entry["SYSLOG_IDENTIFIER"], entry.get("IB_REASON")) for entry in journal()] == [
        ("ib-ready", None), ("ib-ready", "no-sm"), ("ib-ready", None)]
    sandbox.write("/etc/ib-ready.conf", "typo")
    ib.run("--check", "--health")
    assert "no resume" in journal()[-1]["MESSAGE"] and "IB_VERDICT" not in journal()[-1]
