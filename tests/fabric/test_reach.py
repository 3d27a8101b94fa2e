"""Reach=: peers answer across the fabric, with no server on them."""
import pytest

from fabric.host import READY, not_ready
from fabric.packet import PATH_RECORD, PERFORMANCE, SA


def test_peers_by_lid_and_by_guid(host, simulator):
    peers = [simulator.lid("node1"), simulator.lid("node3"), simulator.port_guid("node2"), simulator.port_guid("sm2")]
    assert host.check("--reach=" + ",".join(map(str, peers))) == READY


def test_a_switch_as_peer(host):
    switch = host.run("--links", "--json").json()["links"][0]["to"]
    assert host.check(f"--reach={switch['lid']},{switch['port_guid']}") == READY


def test_an_unplugged_peer_is_named(host, simulator):
    near, far = simulator.lid("node2"), simulator.lid("node3")
    simulator.command('Unlink "node3"')
    assert host.check(f"--reach={near},{far}") == not_ready("unreachable",
                                                            f"cannot reach LID {far}: it does not answer")


def test_a_dead_peer_that_the_sa_still_knows(host, simulator):
    guid = simulator.port_guid("node3")
    simulator.command('Error "node3"[1] 100')
    assert host.check(f"--reach={guid}") == not_ready("unreachable", f"cannot reach {guid}: it does not answer")


def test_a_guid_that_the_sa_does_not_know(host):
    guid = "0x0002c90300000001"
    assert host.check(f"--reach={guid}") == not_ready("unreachable", f"cannot reach {guid}: the SA knows no path to it")


def test_a_busy_sa_is_not_taken_to_know_no_path(host, simulator, tap):
    def busy(reply):
        reply.mad[5] = 1
    tap.edit = busy
    guid = simulator.port_guid("node3")
    assert host.check(f"--reach={guid}") == not_ready("unreachable", f"cannot reach {guid}: the SA does not answer")


def test_without_an_sm_lids_still_answer_and_the_sa_is_spared(host, simulator, tap):
    lid, guids = simulator.lid("node3"), [simulator.port_guid(node) for node in ("node2", "node3", "sm2")]
    simulator.kill_sm()
    assert host.check(f"--reach={lid}") == READY
    code, line = host.check("--reach=" + ",".join(guids))
    assert code == 1 and "the SA does not answer" in line
    assert tap.kinds().count((SA, PATH_RECORD)) == 2


def test_wait_ends_when_the_peer_is_back(host, simulator):
    lid = simulator.lid("node3")
    simulator.command('Error "node3"[1] 100')
    # Then a round is one packet, and the back-off is at its shortest.
    host.lose_qp0()
    with host.start(f"--reach={lid}", "--timeout=20s") as wait:
        wait.await_err("it does not answer")
        simulator.command('Error "node3"[1] 0')
        assert wait.finish().code == 0


def test_dead_peers_leave_time_for_live_ones(host, simulator, tap):
    host.config.write_text(f"[Require dead]\nReach=101 102\n[Require live]\nReach={simulator.port_guid('node3')}\n")
    groups = host.run("--check", "--json").json()["groups"]
    assert {group["name"]: group["reason"] for group in groups} == {"dead": "unreachable", "live": None}
    first_pings = [packet.lid for packet in tap.sent if packet.management_class != SA][:3]
    assert first_pings == [101, 102, simulator.lid("node3")]


def test_peers_behind_an_unknown_m_key_answer_and_get_no_wrong_key(host, simulator, tap):
    tap.loses = lambda request: request.uses_qp0
    assert host.check("--reach=" + ",".join(str(simulator.lid(node)) for node in ("node2", "node3", "sm2"))) == READY
    assert [packet for packet in tap.sent if packet.uses_qp0] == []


def test_one_lost_packet_does_not_fail_a_peer_in_another_partition(host, simulator, tap):
    tap.loses = lambda request: len(tap.sent) == 2 or request.management_class == PERFORMANCE
    assert host.check(f"--reach={simulator.lid('node3')}") == READY


def give_paths(tap, mtu_code, rate_code):
    def edit(reply):
        if reply.kind == (SA, PATH_RECORD):
            reply.mad[110], reply.mad[111] = 0x80 | mtu_code, 0x80 | rate_code
    tap.edit = edit


@pytest.mark.parametrize("kind", ["lid", "port_guid"])
def test_the_path_is_held_to_the_suffixes(host, simulator, tap, kind):
    peer = getattr(simulator, kind)("node3")
    path = f"ibsim0:1 has a path to {'LID ' * (kind == 'lid')}{peer} that"
    give_paths(tap, 4, 16)
    assert host.check(f"--reach={peer}:mtu=2048:rate=100,{peer}:RATE=edr:MTU=2k,{peer}") == READY
    assert host.check(f"--reach={peer}:mtu=4096") == (
        1, f"small-mtu: {path} has MTU 2048, below 4096 (0/1 ports ready)")
    assert host.check(f"--reach={peer}:rate=200") == (
        1, f"slow-link: {path} runs at 100 Gb/s, below 200 Gb/s (0/1 ports ready)")
    assert "old subnet manager" in host.run("--check", "--json", f"--reach={peer}:rate=200").json()["advice"]


def test_a_rate_from_the_future_is_no_pass(host, simulator, tap):
    give_paths(tap, 5, 60)
    assert host.check(f"--reach={simulator.lid('node3')}:mtu=4096") == READY
    assert host.check(f"--reach={simulator.lid('node3')}:rate=10")[0] == 3


def test_a_good_path_to_a_dead_peer_is_no_pass(host, simulator):
    lid = simulator.lid("node3")
    assert host.check(f"--reach=lid:{lid}:mtu=256") == READY
    simulator.command('Error "node3"[1] 100')
    assert host.check(f"--reach={lid}:mtu=256") == not_ready("unreachable",
                                                             f"cannot reach LID {lid}: it does not answer")


@pytest.mark.parametrize("peer", ["7:mtu=1500", "7:mtu=", "7:rate=fast", "7:sl=1", "7:mtu=256:mtu=512", ":mtu=256",
                                  "7:mtu", "7:mtu=256:"])
def test_bad_suffixes_are_refused(cold_host, peer):
    result = cold_host.run("--check", f"--reach={peer}")
    assert result.code == 2 and "expected" in result.err
