"""--links on a fabric that does not tell everything."""
from collections import Counter

import pytest

from fabric.packet import NODE_DESCRIPTION, NODE_INFO, PORT_INFO
from fabric.topology import Cable

# One switch more than a directed route has room for.
CHAIN = [Cable("node1", 1, "leaf1", 1)] + [Cable(f"leaf{i}", 2, f"leaf{i + 1}", 1) for i in range(1, 64)]


def partial_scan(host, *flags):
    result = host.run("--links", "--json", "--hops=all", *flags)
    assert (result.code, result.json()["partial"]) == (1, True), result
    assert "this scan is partial" in result.err
    return len(result.json()["links"]), [gap["detail"] for gap in result.json()["gaps"]]


def test_a_silent_switch_hides_what_is_behind_it(cold_host, simulator):
    simulator.command('Error "leaf2"[8] 100')
    gap = "spine1[3] has a link, but its far end does not answer"
    assert partial_scan(cold_host) == (5, [gap])
    table = cold_host.run("--links", "--hops=all")
    assert table.code == 1 and table.out.endswith(f"\nThis scan is partial:\n  unreachable: {gap}\n")
    assert cold_host.run("--links", "--hops=2").code == 0


@pytest.mark.parametrize("attribute", [NODE_DESCRIPTION, PORT_INFO])
def test_a_node_that_answers_only_in_part_keeps_its_cable(cold_host, simulator, attribute):
    simulator.command(f'Error "node3"[1] 100 {attribute}')
    count, (gap,) = partial_scan(cold_host)
    assert count == 8 and gap.endswith("[1] does not describe itself")


def test_two_switches_with_one_guid(cold_host, tap):
    def edit(reply):
        if reply.attribute == NODE_INFO and reply.data[2] == 2:
            reply.data[12:20] = (0xd0).to_bytes(8, "big")
    tap.edit = edit
    assert partial_scan(cold_host)[1][0] == "leaf1[7] leads to a duplicate of GUID 0x00000000000000d0"


@pytest.mark.parametrize("cabling", [CHAIN], ids=["chain"])
def test_the_longest_route(cold_host):
    assert partial_scan(cold_host) == (63, ["leaf63[1] is as far as a directed route can reach"])


def test_the_deadline_keeps_what_was_found_and_blames_no_node(cold_host, tap):
    tap.loses = lambda request: len(request.route) > 2
    assert partial_scan(cold_host, "--timeout=1500ms") == (5, ["the time ran out"])
    # Each try waits for one second. A slow machine makes fewer tries before the deadline, and never more.
    tries = Counter((request.kind, bytes(request.route)) for request in tap.sent if tap.loses(request))
    assert max(tries.values()) <= 2, "without the deadline, each lost query is sent three times"


def test_a_slow_scan_shows_progress_and_outlasts_lost_packets(cold_host, tap):
    tap.loses = lambda request: len(tap.sent) in (5, 20)
    result = cold_host.run("--links", "--json", "--hops=all")
    assert (result.code, len(result.json()["links"])) == (0, 8)
    assert result.err.startswith("scanning: ") and " cables so far\n" in result.err
