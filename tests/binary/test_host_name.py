"""Nodes that get their name from DHCP after ib-ready has started."""
import os

import pytest

from support.sysfs import ACTIVE, INIT

# Leaves a process in the sandbox's UTS namespace that sets the name written to a FIFO.
NAME_LATER = "mkfifo name && { timeout 60 sh -c 'read -r name <name; hostname $name' >/dev/null 2>&1 & }"


@pytest.mark.parametrize("mode", [[], ["--monitor", "--interval=20ms"]])
def test_a_new_name_brings_its_sections(sandbox, tree, notify, mode):
    tree.add("lab0", INIT)
    tree.add("lab1", INIT)
    sandbox.write("/etc/ib-ready.conf", "[Require rails]\nHost=gpu*\nMinPorts=2\n")
    process = sandbox.cli(NAME_LATER, host="localhost").start(*mode, env=notify.env)
    process.await_err("this host has no name yet")
    notify.await_status("(0/1 ports ready)")
    sandbox.write("/name", "gpu01\n")
    notify.await_status("(0/2 ports ready)")
    tree.set("lab0", ACTIVE)
    notify.await_status("(1/2 ports ready)")


def test_under_unmatched_fail_a_ready_host_waits_for_its_name(sandbox, tree, notify):
    tree.add("lab0", ACTIVE)
    sandbox.write("/etc/ib-ready.conf", "[Gate]\nUnmatched=fail\n[Require rails]\nHost=gpu[01-16]\n")
    process = sandbox.cli(NAME_LATER, host="localhost").start(env=notify.env)
    notify.await_status("no-rules: no [Require] section is for host localhost")
    assert not notify.ready()
    sandbox.write("/name", "gpu12\n")
    assert process.finish().code == 0 and notify.ready()


def test_settings_from_a_pipe_outlast_a_new_name(sandbox, tree, notify):
    tree.add("lab0", ACTIVE)
    tree.add("lab1", INIT)
    reader, writer = os.pipe()
    with open(writer, "w") as settings:
        settings.write("[Require]\nMinPorts=2\n[Require rails]\nHost=gpu*\nMinPorts=3\n")
    with open(reader) as settings:
        sandbox.cli(NAME_LATER, host="localhost").start("--config=/proc/self/fd/0", stdin=settings, env=notify.env)
    notify.await_status("(1/2 ports ready)")
    sandbox.write("/name", "gpu01\n")
    notify.await_status("(1/3 ports ready)")
    assert not notify.ready()
