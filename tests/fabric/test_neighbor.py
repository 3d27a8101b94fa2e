"""Neighbor=: the cable leads to the expected switch and port."""
import socket

import pytest

from fabric.host import READY, not_ready
from support.waiting import until

SHORT_HOST_NAME = socket.gethostname().partition(".")[0]


def swap_cables(host, simulator, other, switch, port):
    """Exchanges the cables of node1 and of `other`, which is on `switch`[`port`]."""
    simulator.kill_sm()
    for line in ('Unlink "node1"', f'Unlink "{other}"', f'Link "node1"[1] "{switch}"[{port}]',
                 f'Link "{other}"[1] "leaf1"[1]'):
        simulator.command(line)
    simulator.start_sm()
    host.refresh()


def test_patterns_that_match(host):
    guid = host.run("--links", "--json").json()["links"][0]["to"]["guid"]
    for pattern in ("leaf1", "leaf1[1]", "leaf*", "l?af[0-9][1]", guid, f"{guid}[1]"):
        assert host.check(f"--neighbor={pattern}") == READY, pattern


def test_a_fault_names_what_was_found_and_what_was_expected(host):
    for pattern in ("leaf2", "leaf1[2]", "leaf", "spine*[1]"):
        assert host.check(f"--neighbor={pattern}") == not_ready("wrong-neighbor",
                                                                f"leads to leaf1[1], expected {pattern}")


def test_status_and_json_show_the_neighbor(host):
    assert "Neighbor of ibsim0:1: leaf1[1], GUID 0x" in host.run("--status", "--neighbor=*").out
    neighbor = host.run("--check", "--json", "--neighbor=*").json()["ports"][0]["neighbor"]
    assert (neighbor["description"], neighbor["type"], neighbor["port"]) == ("leaf1", "switch", 1)


def test_host_and_device_expand(host):
    host.rename_neighbor(f"ibsim0 100% {SHORT_HOST_NAME}".encode())
    assert host.check("--neighbor=%d 100%% %H[1]") == READY
    code, line = host.check("--neighbor=%d-%H")
    assert code == 1 and f"expected ibsim0-{SHORT_HOST_NAME[:30]}" in line


@pytest.mark.parametrize("other, switch, port", [("node2", "leaf1", 2), ("node3", "leaf2", 1)])
def test_recorded_cabling_passes_until_cables_are_swapped(host, simulator, other, switch, port):
    recorded = host.run("--print-config", "--from-host", "--cabling")
    assert recorded.code == 0 and "# leaf1[1]\nNeighbor=0x" in recorded.out
    host.config.write_text(recorded.out)
    assert host.check() == READY

    swap_cables(host, simulator, other, switch, port)
    code, line = host.check()
    assert code == 1 and line.startswith("wrong-neighbor: ") and f" {switch}[{port}], expected 0x" in line
    host.config.write_text("")
    assert host.check("--neighbor=leaf1[1]") == not_ready("wrong-neighbor",
                                                          f"leads to {switch}[{port}], expected leaf1[1]")


def test_cabling_is_not_recorded_from_a_silent_neighbor(host, simulator):
    simulator.command('Error "leaf1"[1] 100')
    result = host.run("--print-config", "--from-host", "--cabling")
    assert (result.code, result.out) == (1, "")
    assert "gets no answer from its neighbor" in result.err


def test_wait_forgets_the_neighbor_when_the_link_drops(host, simulator, notify):
    with host.start("--neighbor=leaf1[1]", "--settle=1min", env=notify.env):
        notify.await_status("settling")
        simulator.command('Unlink "node1"')
        host.refresh()
        notify.await_status("no-link")
        simulator.command('Link "node1"[1] "leaf1"[5]')
        until(lambda: "ACTIVE" in simulator.port_files("node1")["state"])
        host.refresh()
        notify.await_status("wrong-neighbor: ibsim0:1 leads to leaf1[5], expected leaf1[1]")
