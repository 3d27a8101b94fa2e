"""What a node puts on the fabric, counted on the wire. The tap fixture checks that all of it is Get requests."""
import time

import pytest

from fabric.host import READY
from fabric.packet import CLASS_PORT_INFO, DIRECTED, GET, LID_ROUTED, NODE_DESCRIPTION, NODE_INFO, SA, SM_INFO
from fabric.simulator import client_environment
from fabric.tap import Tap
from fabric.topology import SMALL, fat_tree
from support.process import run


def test_the_tap_would_notice_a_set_and_an_open_issm(simulator):
    with Tap(simulator.socket_name) as tap:
        environment = client_environment(tap.socket_name, "node1")
        run(["ibportstate", "-D", "0,1", "2", "disable"], environment, cwd=simulator.folder)
        run(["bash", "-c", ": </dev/infiniband/issm0"], environment, cwd=simulator.folder)
    assert any(packet.method != GET for packet in tap.sent)
    assert tap.issm_opened


def test_by_default_umad_is_not_even_opened(host, tap):
    for flags in ([], ["--settle=100ms"], ["--check"], ["--status"], ["--status", "--json"], ["--counters"],
                  ["--print-config"], ["--print-config", "--from-host"]):
        assert host.run(*flags).code != 2, flags
    with host.start("--monitor") as monitor:
        monitor.await_err(READY[1])
    assert (tap.joins, tap.sent) == (0, [])


@pytest.mark.parametrize("flags", [["--check"], [], ["--settle=2s"]], ids=["check", "wait", "settle"])
def test_an_answering_sm_gets_at_most_three_queries(host, tap, flags):
    assert host.run("--live-sm=yes", *flags).code == 0
    assert tap.kinds()[:2] == [(SA, CLASS_PORT_INFO), (LID_ROUTED, SM_INFO)]
    assert len(tap.sent) <= 3


def test_settle_asks_the_sm_every_two_seconds(host, tap):
    assert host.run("--live-sm=yes", "--settle=5s").code == 0
    assert tap.kinds().count((LID_ROUTED, SM_INFO)) == 1 and 3 <= tap.kinds().count((SA, CLASS_PORT_INFO)) <= 4


def test_groups_share_their_queries(host, tap):
    host.config.write_text("".join(f"[Require g{i}]\nLiveSM=yes\nNeighbor=leaf*\nReach=1\n" for i in range(4)))
    assert host.check()[0] == 0
    assert len(tap.sent) == 5


def test_a_dead_sm_gets_under_one_query_in_two_seconds(host, simulator, tap):
    # ibsim reports each loss at once, so only the back-off spaces these queries.
    simulator.kill_sm()
    result = host.run("--live-sm=yes", "--timeout=7s")
    assert result.code == 1 and result.out.startswith("sm-silent: ")
    assert 2 <= len(tap.sent) <= 3


@pytest.mark.parametrize("cabling", [SMALL, fat_tree(16)], ids=["5-hosts", "128-hosts"])
def test_one_hop_costs_the_same_on_any_fabric(host, tap):
    assert host.check("--neighbor=leaf1[1]") == READY
    assert tap.kinds() == [(DIRECTED, NODE_INFO), (DIRECTED, NODE_DESCRIPTION)]
    assert host.run("--links").code == 0
    assert len(tap.sent) == 2 + 7


@pytest.mark.parametrize("mode", [["--check"], []], ids=["check", "wait"])
def test_queries_end_inside_the_deadline(host, tap, mode):
    tap.loses = lambda request: True
    started = time.monotonic()
    assert host.run(*mode, "--live-sm=yes", "--neighbor=*", "--reach=1,2", "--timeout=500ms").code == 1
    assert time.monotonic() - started < 2.5, "without the deadline they take 4 s or more"
