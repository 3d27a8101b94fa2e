"""--status, the table for people."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING, pcie, write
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
    assert (result.code, lines[-1]) == (0, "ready: 2/2 ports")
    port = ib.run("--status", "--json").json()["ports"][1]
    assert {"width": "4X HDR", "mtu": None, "guid": "0x0200000000000102", "pci": "0000:1a:00.0",
            "interfaces": [{"name": "ib1", "mtu": 2044, "mode": "datagram"}]}.items() <= port.items()


def test_says_why_and_what_to_try(ib, tree):
    tree.rails(INIT, POLLING, ETHERNET, ACTIVE)
    tree.function("0000:03:00.0")
    result = ib.run("--status", "--ignore=mlx5_3")
    assert result.code == 1
    for text in ["no-sm: mlx5_0:1", "sminfo", "no-link: mlx5_1:1", "cable", "ethernet: mlx5_2:1", "ignored: mlx5_3:1",
                 "no-driver: 0000:03:00.0", "dmesg"]:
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


def test_firmware_partitions_and_prefix(ib, tree):
    tree.rails(ACTIVE, ACTIVE)
    for device in "mlx5_0", "mlx5_1":
        write(tree.device(device), {"fw_ver": "28.39.1002", "board_id": "MT_0000000838"})
    tree.set("mlx5_1", {"pkeys/0": "0x7fff", "pkeys/1": "0x0000", "pkeys/2": "0x8000", "pkeys/10": "0x8012"})
    write(tree.device("mlx5_1") / "device/infiniband_verbs/uverbs1", {"ibdev": "mlx5_1"})
    assert ib.run("--status").out.splitlines()[3:6] == [
        "Firmware: 28.39.1002", "Partitions: 0x7fff (limited), 0x8012 on mlx5_1:1; 0xffff on mlx5_0:1",
        "Subnet prefix: 0xfe80000000000000"]
    report = ib.run("--status", "--json", "--host=n7").json()
    assert (report["host"], report["counted_ports"]) == ("n7", 2) and report["version"] in ib.run("--version").out
    assert {"firmware": "28.39.1002", "board_id": "MT_0000000838", "subnet_prefix": "0xfe80000000000000",
            "verbs_node": "uverbs1", "pkeys": [{"index": 0, "pkey": "0x7fff", "full": False},
                                               {"index": 10, "pkey": "0x8012", "full": True}]
            }.items() <= report["ports"][1].items()


@pytest.mark.parametrize("board, firmware, notes", [("A", "1.1", 1), ("A", "1.0", 0), ("B", "1.1", 0)])
def test_points_out_differing_firmware_of_one_model(ib, tree, board, firmware, notes):
    tree.rails(ACTIVE, ACTIVE)
    write(tree.device("mlx5_0"), {"fw_ver": "1.0", "board_id": "A"})
    write(tree.device("mlx5_1"), {"fw_ver": firmware, "board_id": board})
    assert ib.run("--status").out.count("firmware differs") == notes


def test_remarks_on_a_full_host_fit_one_screen(ib, tree, config):
    tree.rails(*[ACTIVE] * 7, POLLING, ETHERNET, ETHERNET)
    for index in range(8):
        write(tree.device(f"mlx5_{index}"), {"fw_ver": "28.39.1002"})
        write(tree.device(f"mlx5_{index}") / "device", pcie(8 if index == 2 else 16, 32))
        tree.count(f"mlx5_{index}", symbol_error=65535 if index == 3 else 9)
    config.write_text("[Require]\nWhen=boot\nNeighbor=leaf-%d[7]\n")
    result = ib.run("--status")
    assert result.code == 0 and len(result.out.splitlines()) <= 24
    assert [line for line in result.out.splitlines() if line.startswith("Note: ")] == [
        "Note: mlx5_2:1 has PCIe x8 at 32 GT/s, below x16 at 32 GT/s",
        "Note: mlx5_3:1 has saturated error counters, which count no more: symbol_error",
        "Note: mlx5_7:1 should lead to leaf-mlx5_7[7]"]


def test_ports_share_a_remark(ib, tree):
    tree.rails(*[ACTIVE] * 3)
    for index in range(3):
        write(tree.device(f"mlx5_{index}") / "device", pcie(8, 32))
    assert [line for line in ib.run("--status").out.splitlines() if "PCIe" in line] == [
        "Note: mlx5_0:1 has PCIe x8 at 32 GT/s, below x16 at 32 GT/s; the same for mlx5_1:1, mlx5_2:1"]


def test_says_why_values_are_missing(ib, tree):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0", "pkeys/0")
    result = ib.run("--status", "--timeout=1s")
    assert result.code == 0 and "mlx5_0:1 does not answer a" in result.out


def test_host_without_ports(ib):
    result = ib.run("--status")
    assert result.code == 0 and result.out.startswith("no-infiniband: ")
