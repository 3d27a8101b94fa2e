"""--status, the table for people."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING
from support.terminal import ESCAPE

HALF_WIDTH = {**ACTIVE, "rate": "100 Gb/sec (2X HDR)"}


def test_row_has_what_three_tools_would_tell(ib, tree):
    tree.add("mlx4_0", ACTIVE, ACTIVE, address="0000:1a:00.0")
    tree.interface("ib0", "mlx4_0", 1)
    tree.interface("ib1", "mlx4_0", 2)
    result = ib.run("--status")
    lines = result.out.splitlines()
    assert lines[2].split() == ["mlx4_0:2", "ACTIVE", "InfiniBand", "200", "4X", "HDR", "-", "18", "1",
                                "0x0200000000000102", "0000:1a:00.0", "ib1"]
    assert (result.code, lines[-1]) == (0, "ready: 2/1 ports")
    port = ib.run("--status", "--json").json()["ports"][1]
    assert {"width": "4X HDR", "mtu": None, "guid": "0x0200000000000102", "pci": "0000:1a:00.0",
            "interfaces": [{"name": "ib1", "mtu": 2044, "mode": "datagram"}]}.items() <= port.items()


def test_says_why_and_what_to_try(ib, tree):
    tree.rails(INIT, POLLING, ETHERNET, ACTIVE)
    tree.function("0000:03:00.0")
    result = ib.run("--status", "--ignore=mlx5_3")
    assert result.code == 1
    for text in ["no-sm: mlx5_0:1", "sminfo", "no-link: mlx5_1:1", "cable", "ethernet: mlx5_2:1", "ignored: mlx5_3:1",
                 "no-driver: adapter 0000:03:00.0", "dmesg"]:
        assert text in result.out
    assert "sminfo" in ib.run("--status", "--json").json()["ports"][0]["advice"]


@pytest.mark.parametrize("other, notes", [(HALF_WIDTH, 1), (ACTIVE, 0), (POLLING, 0), (ETHERNET, 0)])
def test_points_out_a_rail_slower_than_its_siblings(ib, tree, other, notes):
    tree.rails(ACTIVE, ACTIVE, other)
    result = ib.run("--status")
    assert (result.code, result.out.count("slower than")) == (0, notes)
    assert [len(port["notes"]) for port in ib.run("--status", "--json").json()["ports"]] == [0, 0, notes]


@pytest.mark.parametrize("device, interface, port, details", [
    ("mlx5_{}", "ib{}", ACTIVE, {}),
    ("ibp{}s0f0", "ibp{}s0f0", {**ACTIVE, "lid": "0xbfff", "sm_lid": "0xbffe"}, {}),
    ("mlx5_bond_{}", "enp{}s0f0np0", ETHERNET, {}),
    ("ibP{}p3s0f1", "ibP{}p3s0f1", {**ACTIVE, "state": "5: ACTIVE_DEFER", "rate": "40 Gb/sec (4X FDR10)"}, {}),
    ("hfi1_{}", "ib{}", {**ACTIVE, "lid": "0xabcdef", "sm_lid": "0xabcdee"}, {"driver": "hfi1"}),
], ids=["kernel names", "udev names", "bonds", "long values", "Omni-Path"])
def test_fits_100_columns(ib, tree, device, interface, port, details):
    for index in range(100, 112):
        tree.add(device.format(index), port if index % 2 else INIT, **details)
        tree.interface(interface.format(index), device.format(index))
    lines = ib.run("--status", "--min-ports=all").out.splitlines()
    # The last is the line of --check, which scripts need in one piece.
    assert [line for line in lines[:-1] if len(line) > 100] == []
    assert all(name.format(111) in "".join(lines) for name in (device, interface))


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False),
                                           ({"TERM": "dumb"}, False)])
def test_colour_only_on_a_terminal_that_wants_it(ib, tree, terminal, env, coloured):
    tree.rails(ACTIVE, INIT)
    plain = ib.run("--status", env=env).out
    ib.run("--status", env=env, stdout=terminal.fd)
    terminal.await_text("1/1 ports")
    assert ("\x1b" in terminal.raw(), "\x1b" in plain) == (coloured, False)
    assert ESCAPE.sub("", terminal.raw()).splitlines() == plain.splitlines()


def test_host_without_ports(ib):
    result = ib.run("--status")
    assert result.code == 0 and result.out.startswith("no-infiniband: ")
