"""--retry, and what a wait takes over from a gate that has failed."""
import signal
import time

import pytest

from support.metrics import samples
from support.sysfs import ACTIVE, INIT, POLLING

MODES = [["--retry"], ["--check", "--retry"]]


@pytest.fixture
def host(sandbox, tree):
    tree.add("ibrail0", INIT)
    return sandbox.cli()


@pytest.mark.parametrize("mode", MODES)
def test_it_outlasts_the_deadline_and_tells_changes_only(ib, tree, config, notify, opens, mode):
    tree.rails(INIT)
    config.write_text("[Gate]\nTimeout=0\n")
    retry = ib.start(*mode, env=notify.env)
    retry.await_err("no-sm: ")
    told, started = retry.err, time.monotonic()
    opens(tree.port("mlx5_0") / "state").await_more(3)
    assert retry.err == told and time.monotonic() - started > 1.5
    tree.set("mlx5_0", ACTIVE)
    assert (retry.finish().code, retry.out) == (0, "ready: 1/1 ports\n")


def test_each_mode_keeps_its_own_rules(ib, tree, config, notify):
    tree.rails(ACTIVE)
    config.write_text("[Gate]\nSettle=1h\n[Require boot]\nWhen=boot\nMinPorts=2\n")
    assert ib.run("--check", "--retry").code == 0
    ib.start("--retry", env=notify.env)
    notify.await_status("too-few-ports: ")
    ib.start("--retry", "--config=/dev/null", "--settle=1h", env=notify.env)
    notify.await_status("settling: ")

    config.write_text("[Gate]\nWait=no\n[Require health]\nWhen=check\nMinRate=NDR\n")
    check = ib.start("--check", "--retry")
    check.await_err("slow-link: ")
    tree.set("mlx5_0", {"rate": "400 Gb/sec (4X NDR)"})
    assert check.finish().out == "ready: 1/1 ports\n"


def test_it_does_not_pass_a_settle_time_that_the_gate_never_could(ib, tree, opens):
    tree.rails(ACTIVE)
    assert ib.run("--retry", "--settle=100ms", "--timeout=200ms").code == 0
    retry = ib.start("--retry", "--settle=100ms", "--timeout=100ms")
    retry.await_err("Settle= is not shorter than Timeout=")
    opens(tree.port("mlx5_0") / "state").await_more(3)
    assert retry.running()


@pytest.mark.parametrize("mode", MODES)
def test_it_follows_the_settings_files_through_a_typo(host, sandbox, tree, notify, mode):
    tree.add("ibrail1", ACTIVE)
    sandbox.write("/etc/ib-ready.conf", "[Require]\nMinPorts=2\n")
    retry = host.start(*mode, env=notify.env)
    notify.await_status("(1/2 ports ready)")
    sandbox.write("/etc/ib-ready.conf.d/late.conf", "[Require]\nMinPorts=one\n")
    notify.await_status("late.conf:2: ")
    time.sleep(1.5)
    assert retry.err.count("late.conf:2: ") == 1 and not notify.ready()
    sandbox.write("/etc/ib-ready.conf.d/late.conf", "[Require]\nMinPorts=1\n")
    assert retry.finish().code == 0


def test_a_signal_ends_it_while_the_settings_are_bad(host, sandbox, notify):
    retry = host.start("--retry", env=notify.env)
    notify.await_status("no-sm: ")
    sandbox.write("/etc/ib-ready.conf", "typo\n")
    notify.await_status("ib-ready.conf:1: ")
    retry.signal(signal.SIGTERM)
    assert retry.finish().code == -signal.SIGTERM


def test_a_bad_file_that_is_named_ends_it(ib, config):
    config.write_text("typo\n")
    assert ib.run("--retry").code == 2


def test_a_stuck_adapter_costs_one_child(ib, tree, notify):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0")
    retry = ib.start("--retry", env=notify.env)
    notify.await_status("stalled: ")
    time.sleep(2.5)
    assert len(retry.children()) == 1


def test_the_bring_up_is_not_told_again_after_a_failed_gate(host, tree, notify):
    assert "ibrail0 seen" in host.run("--timeout=0", env=notify.env).err
    assert "ibrail0 seen" not in host.run("--timeout=0", env=notify.env).err
    assert "ibrail0 seen" in host.run("--timeout=0").err, "a person's wait tells it all"
    retry = host.start("--retry", env=notify.env)
    retry.await_err("no-sm: ")
    assert len(retry.err.splitlines()) == 1
    tree.set("ibrail0", POLLING)
    retry.await_err("no-link: ")
    assert len(retry.err.splitlines()) == 3, retry.err


@pytest.mark.parametrize("settings, status", [("[Gate]\nTimeout=0\n", 1), ("typo\n", 2)])
def test_the_boots_wait_counts_from_the_first_gate(host, sandbox, tree, notify, settings, status):
    sandbox.write("/etc/ib-ready.conf", settings)
    started = time.monotonic()
    assert host.run(env=notify.env).code == status
    time.sleep(1)
    assert host.run(env=notify.env).code == status
    sandbox.write("/etc/ib-ready.conf", "")
    tree.set("ibrail0", ACTIVE)
    assert host.run("--retry", env=notify.env).code == 0
    assert "the whole wait took" in host.run(env=notify.env).err
    waited = samples(host.run("--check", "--format=prometheus").out)["ib_ready_boot_wait_seconds"]
    assert 1 <= waited <= time.monotonic() - started
