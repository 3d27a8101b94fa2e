"""follow-monitor, which ib-ready-slurm.service runs."""
import os
import time

import pytest

from contrib.node import NO_LINK, NO_SM, write_script
from support.sysfs import ACTIVE, INIT, POLLING
from support.waiting import until

# Long enough for a script that should stay still to give itself away.
A_WHILE = 0.5


class Service:
    """Each `sleep` of the script notes its seconds, and lasts until the test ends it."""

    def __init__(self, node):
        self.node, self._sleeps = node, node.root / "sleeps"
        self._sleeps.touch()
        write_script(node.root / "system/sleep", f'#!/bin/sh\necho "$1" >>{self._sleeps}\n'
                                                 f"until rmdir {node.root}/end 2>/dev/null; do /bin/sleep 0.02; done\n")

    def start(self, **constants):
        self.node.shorten("follow-monitor", **constants)
        self.process = self.node.start(self.node.root / "libexec/slurm/follow-monitor")
        self.await_checks(1)

    def wake(self, times=1):
        fifo = os.open(self.node.wake, os.O_WRONLY | os.O_NONBLOCK)
        os.write(fifo, b"\n" * times)
        os.close(fifo)

    @property
    def checks(self):
        return sum(call.startswith("sinfo") for call in self.node.calls)

    @property
    def sleeps(self):
        return [int(line) for line in self._sleeps.read_text().split()]

    def await_checks(self, count):
        until(lambda: self.checks >= count, lambda: self.process.err)

    def await_sleep(self, number):
        until(lambda: len(self.sleeps) >= number, lambda: self.process.err)
        return self.sleeps[number - 1]

    def end_sleep(self):
        (self.node.root / "end").mkdir()

    def await_record(self, *record):
        until(lambda: self.node.record == record, lambda: (self.node.record, self.process.err))


@pytest.fixture
def service(node):
    return Service(node)


def is_about(seconds, mean):
    return 0.75 * mean <= seconds <= 1.25 * mean


def test_each_wake_brings_the_node_into_line(service, tree):
    tree.rails(ACTIVE)
    service.start()
    for port, *record in (INIT, "IDLE+DRAIN", NO_SM), (POLLING, "IDLE+DRAIN", NO_LINK), (ACTIVE, "IDLE", None):
        tree.set("mlx5_0", port)
        service.wake()
        service.await_record(*record)
    assert service.sleeps == []


def test_one_check_serves_many_wakes(service, tree):
    tree.rails(ACTIVE)
    service.start()
    service.wake(50)
    service.await_checks(2)
    time.sleep(A_WHILE)
    assert service.checks == 2


def test_the_delay_grows_with_each_failure_and_starts_anew_after_a_success(service, node, tree):
    tree.rails(INIT)
    node.trouble("refuse")
    service.start()
    for number, mean in enumerate([20, 40, 80, 160, 300, 300], start=1):
        assert is_about(service.await_sleep(number), mean), service.sleeps
        assert service.checks == number
        if number == 6:
            node.trouble(None)
        service.end_sleep()
    service.await_record("IDLE+DRAIN", NO_SM)
    node.trouble("refuse")
    service.wake()
    assert is_about(service.await_sleep(7), 20)


def test_a_wake_does_not_cut_the_delay_short(service, node, tree):
    tree.rails(INIT)
    node.trouble("refuse")
    service.start()
    service.await_sleep(1)
    node.trouble(None)
    service.wake(3)
    time.sleep(A_WHILE)
    assert service.checks == 1
    service.end_sleep()
    service.await_record("IDLE+DRAIN", NO_SM)


def test_a_node_that_is_out_is_checked_again_without_a_wake(service, node, tree):
    tree.rails(INIT)
    service.start(unhealthy_period=2)
    service.await_record("IDLE+DRAIN", NO_SM)
    tree.set("mlx5_0", ACTIVE)
    service.await_record("IDLE", None)


def test_a_fit_node_that_still_has_our_drain_is_checked_as_often(service, node, tree):
    tree.rails(ACTIVE)
    node.set("IDLE+DRAIN+POWERING_UP", NO_SM)
    service.start(unhealthy_period=2)
    until(lambda: node.updates)
    node.change(state="IDLE+DRAIN")
    service.await_record("IDLE", None)


def test_a_healthy_node_is_checked_at_the_longer_period(service, tree):
    tree.rails(ACTIVE)
    service.start(unhealthy_period=0, healthy_period=2)
    service.await_checks(2)
    first, second = [when for _, when in service.node.get("calls")][:2]
    assert second - first >= 1


def test_a_wake_is_served_at_once_after_a_routine_check_has_failed(service, node, tree):
    tree.rails(ACTIVE)
    service.start(healthy_period=2)
    node.trouble("refuse")
    until(lambda: "Unable to contact" in node.syslog)
    node.trouble(None)
    tree.set("mlx5_0", INIT)
    service.wake()
    service.await_record("IDLE+DRAIN", NO_SM)
    assert service.sleeps == []


def test_a_drain_that_fails_in_a_routine_check_is_tried_again_after_the_first_delay(service, node, tree):
    tree.rails(ACTIVE)
    service.start(healthy_period=2)
    node.trouble("refuse", "scontrol update")
    tree.set("mlx5_0", INIT)
    until(lambda: service.sleeps or len(node.updates) > 1)
    assert service.sleeps and is_about(service.sleeps[0], 20), "the unfit node waited for the period of a healthy one"
