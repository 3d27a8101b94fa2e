"""Settle=: ready for a while, without a break and without link errors."""
import time

import pytest

from support.sysfs import ACTIVE, INIT, POLLING


def test_a_ready_host_waits_that_long(ib, tree, notify):
    tree.rails(ACTIVE)
    start = time.monotonic()
    assert ib.run("--settle=300ms", env=notify.env).code == 0
    assert time.monotonic() - start >= 0.3 and notify.ready()


def test_check_does_not_settle(ib, tree):
    tree.rails(ACTIVE)
    assert ib.outcome("--settle=1h") == "ready"


@pytest.mark.parametrize("counter", ["symbol_error", "port_rcv_errors", "link_error_recovery", "link_downed",
                                     "local_link_integrity_errors", "excessive_buffer_overrun_errors"])
def test_rising_error_counter_is_named(ib, tree, notify, counter):
    tree.rails(ACTIVE)
    tree.count("mlx5_0", **{counter: 3})
    ib.start("--settle=1h", "--timeout=infinity", env=notify.env)
    notify.await_status("settling: ")
    tree.count("mlx5_0", **{counter: 4})
    assert counter in notify.await_status("link-errors: ")


@pytest.mark.parametrize("rail, counter, value", [
    ("mlx5_0", "symbol_error", 0), ("mlx5_0", "port_xmit_discards", 9), ("mlx5_0", "port_xmit_data", 9),
    ("mlx5_1", "symbol_error", 9),
], ids=["reset", "congestion", "traffic", "port not needed"])
def test_other_counter_changes_are_no_link_errors(ib, tree, notify, opens, rail, counter, value):
    tree.rails(ACTIVE, ACTIVE)
    tree.count(rail, **{counter: 5})
    ib.start("--settle=1h", "--timeout=infinity", env=notify.env)
    notify.await_status("settling: ")
    tree.count(rail, **{counter: value})
    opens(tree.port("mlx5_0") / "state").await_more()
    assert not any("link-errors" in status for status in notify.statuses())


def test_link_replays_on_omni_path_are_no_link_errors(ib, tree, notify, opens):
    tree.add("ibopa0", ACTIVE, driver="hfi1")
    tree.count("ibopa0", symbol_error=0, link_error_recovery=0, local_link_integrity_errors=0)
    ib.start("--settle=1h", "--timeout=infinity", env=notify.env)
    notify.await_status("settling: ")
    tree.count("ibopa0", link_error_recovery=1, local_link_integrity_errors=1)
    opens(tree.port("ibopa0") / "state").await_more()
    tree.count("ibopa0", symbol_error=1)
    assert "symbol_error" in notify.await_status("link-errors: ")


@pytest.mark.parametrize("disturbance", ["flap", "errors"])
def test_a_break_starts_the_time_again(ib, tree, notify, disturbance):
    tree.rails(INIT)
    tree.count("mlx5_0", symbol_error=0)
    wait = ib.start("--settle=2s", env=notify.env)
    notify.await_status("no-sm: ")
    tree.set("mlx5_0", ACTIVE)
    notify.await_status("settling: ")
    time.sleep(0.2)  # time that must not be credited
    if disturbance == "flap":
        tree.set("mlx5_0", POLLING)
        notify.await_status("no-link: ")
    start = time.monotonic()
    tree.set("mlx5_0", ACTIVE if disturbance == "flap" else {"counters/symbol_error": "1"})
    assert wait.finish().code == 0
    assert time.monotonic() - start >= 2


def test_deadline_comes_before_the_settle_time(ib, tree, notify):
    tree.rails(ACTIVE)
    result = ib.run("--settle=1h", "--timeout=1s", env=notify.env)
    assert result.code == 1 and result.out.startswith("settling: ") and not notify.ready()


@pytest.mark.parametrize("groups", [
    "[Require compute]\nMinRate=200\n[Require storage]\nPorts=mlx5_1\n",
    "[Require compute]\nMinRate=200\n[Require storage]\nPKey=0x8012\n",
    "[Require compute]\nMinRate=200\n[Require]\nMinPorts=all\n",
], ids=["named", "each rejects the other's", "all"])
def test_a_port_that_one_group_needs_and_another_rejects(ib, tree, config, notify, groups):
    tree.rails(ACTIVE, {**ACTIVE, "rate": "100 Gb/sec (4X EDR)", "pkeys/1": "0x8012"})
    tree.count("mlx5_1", symbol_error=0)
    config.write_text(groups)
    result = ib.run("--settle=300ms", "--timeout=10s")
    assert result.code == 0 and result.seconds >= 0.3
    ib.start("--settle=1h", "--timeout=infinity", env=notify.env)
    notify.await_status("settling: ")
    tree.count("mlx5_1", symbol_error=1)
    assert "mlx5_1:1" in notify.await_status("link-errors: ")
