"""What release 1.0.0 offered to scripts. Every later build must pass: add to this file, and change nothing in it."""
import pytest

from support.released import assert_kept

LEAF = {"description": "leaf1", "node_description": "leaf1", "guid": str, "port_guid": str, "type": "switch",
        "port": 1, "lid": int}


def test_json_of_the_fabric_rules(host):
    assert_kept([{"sm": {"guid": str, "state": "MASTER", "priority": 7, "round_trip_ms": float},
                  "neighbor": {**LEAF, "lid": object}}],
                host.run("--check", "--json", "--live-sm", "--neighbor=leaf1[1]").json()["ports"])


def test_json_of_links(host):
    assert_kept({"schema": 1, "partial": False, "gaps": [], "links": [
        {"from": {**LEAF, "description": "node1", "node_description": "node1", "type": "ca"}, "to": LEAF,
         "state": "ACTIVE", "rate_gbps": int, "hops": 1}]}, host.run("--links", "--hops=1", "--json").json())


def test_json_of_a_partial_listing(host):
    host.lose_qp0()
    assert_kept({"partial": True, "gaps": [{"reason": "unsupported", "detail": str}]},
                host.run("--links", "--json").json())


@pytest.mark.parametrize("flag, reason", [("--reach=999", "unreachable"), ("--neighbor=spine*", "wrong-neighbor")])
def test_reasons(host, flag, reason):
    status, line = host.check(flag)
    assert (status, line.split(":")[0]) == (1, reason)


def test_cabling(host):
    result = host.run("--print-config", "--from-host", "--cabling")
    assert result.code == 0 and "\nNeighbor=0x" in result.out
