"""Reach=: peers answer across the fabric, with no server on them."""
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


def test_peers_behind_an_unknown_m_key_answer(host, simulator, tap):
    tap.loses = lambda request: request.uses_qp0
    assert host.check("--reach=" + ",".join(str(simulator.lid(node)) for node in ("node2", "node3", "sm2"))) == READY


def test_one_lost_packet_does_not_fail_a_peer_in_another_partition(host, simulator, tap):
    tap.loses = lambda request: len(tap.sent) == 1 or request.management_class == PERFORMANCE
    assert host.check(f"--reach={simulator.lid('node3')}") == READY
