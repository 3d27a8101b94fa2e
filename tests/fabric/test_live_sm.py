"""LiveSM=: a master subnet manager answers now, and its SA serves."""
import re
import time

from fabric.host import DEVICE, READY, not_ready
from fabric.packet import CLASS_PORT_INFO, SA, SM_INFO

SILENT = not_ready("sm-silent", "gets no answer from its subnet manager")
SILENT_SA = not_ready("sm-silent", "gets no answer from the SA of its subnet manager")


def test_wait_ends_when_the_first_sm_has_come(cold_host, simulator, tap, notify):
    with cold_host.start("--live-sm=yes", env=notify.env) as wait:
        notify.await_status("no-sm: ibsim0:1 is INIT")
        assert (tap.sent, notify.ready()) == ([], False)
        simulator.start_sm()
        cold_host.refresh()
        assert wait.finish().code == 0
    assert notify.ready()


def test_json_shows_the_master(host, simulator):
    sm = host.run("--check", "--json", "--live-sm=yes").json()["ports"][0]["sm"]
    assert 0 < sm.pop("round_trip_ms") < 5000
    assert sm == {"guid": simulator.port_guid("sm1"), "state": "MASTER", "priority": 7}


def test_status_shows_the_master(host, simulator):
    result = host.run("--status", "--live-sm=yes")
    assert result.code == 0
    assert re.search(rf"SM of ibsim0:1: GUID {simulator.port_guid('sm1')}, MASTER, priority 7, round trip [\d.]+ ms",
                     result.out), result.out


def test_only_this_rule_notices_a_killed_sm(host, simulator):
    simulator.kill_sm()
    host.refresh()
    assert host.check() == READY
    assert host.check("--live-sm=yes") == SILENT


def test_a_standby_is_not_enough(host, simulator):
    simulator.start_sm("sm2", "STANDBY")
    host.tree.set(DEVICE, {"sm_lid": hex(simulator.lid("sm2"))})
    assert host.check("--live-sm=yes") == not_ready("sm-silent", "has a subnet manager that is STANDBY, not MASTER")


def test_wait_ends_when_a_standby_has_taken_over(host, simulator):
    simulator.start_sm("sm2", "STANDBY", sm_priority=3, sminfo_polling_timeout=500, polling_retry_number=2)
    simulator.kill_sm("sm1")
    with host.start("--live-sm=yes", "--json") as wait:
        wait.await_err(SILENT_SA[1])
        simulator.await_master("sm2")
        host.refresh()
        result = wait.finish()
    sm = result.json()["ports"][0]["sm"]
    assert (result.code, sm["guid"], sm["state"], sm["priority"]) == (0, simulator.port_guid("sm2"), "MASTER", 3)


def test_a_master_whose_sa_is_silent_is_not_enough(host, tap):
    tap.loses = lambda request: request.management_class == SA
    assert host.check("--live-sm=yes") == SILENT_SA


def test_an_sm_killed_during_settle_holds_the_gate(host, simulator, notify):
    with host.start("--live-sm=yes", "--settle=2s", env=notify.env) as wait:
        notify.await_status("settling")
        simulator.kill_sm()
        notify.await_status("sm-silent: ibsim0:1 gets no answer")
        assert wait.running() and not notify.ready()


def test_a_silence_within_settle_starts_the_time_again(host, tap, notify):
    with host.start("--live-sm=yes", "--settle=5s", env=notify.env) as wait:
        notify.await_status("settling")
        silence_ends = time.monotonic() + 3.8
        tap.loses = lambda request: time.monotonic() < silence_ends
        assert wait.finish().code == 0
        assert time.monotonic() - silence_ends >= 4.5


def test_monitor_tells_of_an_sm_that_dies(host, simulator):
    with host.start("--monitor", "--live-sm=yes", "--interval=200ms") as monitor:
        monitor.await_err(READY[1])
        simulator.kill_sm()
        monitor.await_err("sm-silent: ibsim0:1 gets no answer")


def test_one_lost_packet_does_not_fail_a_check(host, tap):
    tap.loses = lambda request: len(tap.sent) == 1
    assert host.check("--live-sm=yes") == READY
    assert [packet.attribute for packet in tap.sent] == [CLASS_PORT_INFO, CLASS_PORT_INFO, SM_INFO]
