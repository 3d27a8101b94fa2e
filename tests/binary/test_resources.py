"""A host that is short of processes, memory or CPU time must not have its adapter blamed."""
import bisect
import contextlib
import os
import random
import signal
import time

import pytest

from support.cli import Cli, first_word
from support.metrics import samples
from support.process import run
from support.sysfs import ACTIVE, INIT
from support.waiting import until

LOADER_FAILED = 127

limits_processes = pytest.mark.no_qemu("QEMU's own threads count against the limit on processes")


@pytest.fixture(autouse=True)
def healthy_host(tree):
    tree.rails(*[ACTIVE] * 4)


@pytest.fixture
def alone(privilege):
    """A prefix under which RLIMIT_NPROC binds a command, and counts no other process."""
    if os.geteuid() != 0:
        return [*privilege, "unshare", "--map-root-user"]
    # Root is exempt. Another user needs root's access to the files of the test.
    user = random.randrange(20000, 60000)
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override", "--ambient-caps=+dac_override"]


@pytest.fixture
def with_room_for(ib, alone, closing, no_leak_check):
    return lambda children: closing(Cli([*alone, "prlimit", f"--nproc={1 + children}:", *ib.command]))


@limits_processes
@pytest.mark.parametrize("mode", ["--check", "--status", "--timeout=0", "--timeout=500ms"])
def test_failed_fork(with_room_for, notify, mode):
    result = with_room_for(0).run("--timeout=500ms", mode, env=notify.env)
    assert result.code == 3 and not notify.ready()
    assert any(line.startswith("no-resources: ") for line in result.out.splitlines())


@limits_processes
def test_failed_fork_in_each_format(with_room_for):
    ib = with_room_for(0)
    assert ib.check("--timeout=1s")["reason"] == "no-resources"
    nagios, prometheus = (ib.run("--check", "--timeout=1s", f"--format={name}") for name in ("nagios", "prometheus"))
    assert nagios.code == 3 and nagios.out.startswith("IB UNKNOWN - no-resources: ")
    assert prometheus.code == 3 and samples(prometheus.out)['ib_ready_reason{reason="no-resources"}'] == 1


@limits_processes
@pytest.mark.parametrize("children", [1, 2])
def test_few_children_are_enough_to_check_slow_ports(with_room_for, slow, children):
    assert with_room_for(children).run("--check", "--min-ports=all", env=slow(220)).out == "ready: 4/4 ports\n"


@limits_processes
@pytest.mark.parametrize("children, milliseconds, mode, reason", [
    (1, 800, "--timeout=1s", "no-resources"), (1, 800, "--timeout=3s", "no-resources"),
    (1, 800, "--timeout=5s", "settling"), (1, 3000, "--check", "no-resources"), (2, 3000, "--check", "no-resources")])
def test_slow_ports_that_lack_children_are_not_blamed(with_room_for, slow, children, milliseconds, mode, reason):
    result = with_room_for(children).run(mode, "--min-ports=all", env=slow(milliseconds))
    assert first_word(result.out.strip(), result.code) == reason


@limits_processes
def test_ports_that_are_read_in_turns_pass_only_once_they_are_up_together(with_room_for, tree, notify, opens, slow):
    tree.set("mlx5_3", INIT)
    first, second = (opens(tree.port(name) / "state") for name in ("mlx5_0", "mlx5_1"))
    wait = with_room_for(1).start("--min-ports=all", env={**slow(500), **notify.env})
    # The one worker has just found the first port up, and has yet to reach the last.
    until(second.count)
    tree.set("mlx5_0", INIT)
    tree.set("mlx5_3", ACTIVE)
    assert notify.await_status("no-sm: mlx5_0:1").endswith("(3/4 ports ready)")
    assert first.count() >= 2 and not notify.ready()
    tree.set("mlx5_0", ACTIVE)
    assert wait.finish().code == 0


@limits_processes
def test_monitor_that_lacks_children_says_so(with_room_for, tree, notify, slow):
    for number in range(4, 8):
        tree.add(f"mlx5_{number}", ACTIVE)
    with_room_for(1).start("--monitor", "--interval=1s", "--min-ports=all", env={**slow(1600), **notify.env})
    notify.await_status("no-resources: ")


@limits_processes
def test_wait_goes_on_through_failed_forks(with_room_for, alone, notify):
    wait = with_room_for(0).start(env=notify.env)
    notify.await_status("no-resources: ")
    assert run([*alone, "prlimit", f"--pid={wait.pid}", "--nproc=20:"]).code == 0
    assert wait.finish().code == 0 and notify.ready()


@pytest.mark.no_sanitizer
@pytest.mark.no_qemu("the limit on the address space binds QEMU itself")
@pytest.mark.parametrize("mode", ["--check", "--check --json", "--timeout=0"])
def test_lack_of_memory(ib, mode):
    def look(limit):
        return run(["prlimit", f"--as={limit}", "--core=0", *ib.command, *mode.split()])

    limits = range(4 << 20, 64 << 20, 32 << 10)
    for limit in limits[bisect.bisect(limits, False, key=lambda limit: look(limit).code != LOADER_FAILED):]:
        result = look(limit)
        assert result.code in (0, 3, LOADER_FAILED), (limit, result)
        if result.code == 3:
            assert (result.json()["reason"] if "--json" in mode else result.out.split(": ")[0]) == "no-resources"
        if result.code == 0:
            return
    pytest.fail("no limit was enough")


@pytest.mark.parametrize("flags, pause", [([], 5.2), (["--timeout=2s"], 1.8), (["--timeout=2s"], 2.5)])
def test_check_that_was_stopped(ib, slow, flags, pause):
    check = ib.start("--check", "--min-ports=all", *flags, env=slow(400))
    until(lambda: check.children() or not check.running())
    with contextlib.suppress(ProcessLookupError):
        os.killpg(check.pid, signal.SIGSTOP)
        time.sleep(pause)
        os.killpg(check.pid, signal.SIGCONT)
    result = check.finish()
    assert first_word(result.out.strip(), result.code) in ("ready", "no-resources")


@pytest.mark.parametrize("mode", [["--check"], []], ids=["check", "wait"])
@pytest.mark.usefixtures("no_leak_check")
def test_children_that_were_stopped(ib, slow, mode):
    process = ib.start(*mode, "--min-ports=all", "--timeout=2s", env=slow(400))

    def stop_children():
        for pid in process.children():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)
        time.sleep(0.05)
        return not process.running()

    until(stop_children)
    result = process.finish()
    assert first_word(result.out.strip(), result.code) in ("ready", "no-resources")
