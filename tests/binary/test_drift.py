"""The rules and remarks that find a node which differs from its twins."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, POLLING, pcie, write

ADAPTER, ROOT_PORT, SWITCH = "0000:18:00.0", "0000:00:01.0", "0000:17:00.0"
ONE_LANE = {**ACTIVE, "rate": "50 Gb/sec (1X HDR)"}


def plug(tree, adapter, *bridges):
    """The bridges from the root down."""
    tree.bridges(ADAPTER, dict(zip([ROOT_PORT, SWITCH], bridges)))
    tree.add("mlx5_0", ACTIVE, address=ADAPTER)
    write(tree.pci(ADAPTER), adapter)


def notes(ib, *flags):
    return [port["notes"] for port in ib.run("--status", "--json", *flags).json()["ports"]]


@pytest.mark.parametrize("adapter, bridges, wanted, expected", [
    (pcie(16, 32), [], "Gen5x16", "ready"), (pcie(16, 32), [], "gen5 X16", "ready"),
    (pcie(8, 32), [], "Gen4x16", "ready"), (pcie(8, 32), [], "Gen5x16", "slow-pcie"),
    (pcie(16, 5), [], "Gen3x8", "ready"), (pcie(12, 5), [], "Gen3x8", "slow-pcie"),
    (pcie(16, 64, 16, 64), [pcie(16, 32), pcie(16, 64, 16, 64)], "Gen5x16", "ready"),
    (pcie(16, 64, 16, 64), [pcie(8, 32), pcie(16, 64, 16, 64)], "Gen5x16", "slow-pcie"),
    (pcie(16, 32), [{}], "Gen5x16", "ready"), ({}, [], "Gen1x1", "unsupported"),
    (pcie(16, 32), [{**pcie(16, 32), "current_link_width": None}], "Gen1x1", "unreadable"),
    (pcie(16, 32), [{**pcie(16, 32), "max_link_width": None}], "Gen5x16", "ready"),
])
def test_min_pcie(ib, tree, adapter, bridges, wanted, expected):
    plug(tree, adapter, *bridges)
    assert ib.outcome(f"--min-pcie={wanted}") == expected


@pytest.mark.parametrize("flag", ["--min-pcie=Gen5", "--min-pcie=x16", "--min-pcie=Gen5x3", "--min-pcie=Gen9x16",
                                  "--min-firmware=28..1", "--min-firmware=28.39.", "--min-firmware=v28.39",
                                  "--min-firmware=28.39.1002 (MT_0000000838)"])
def test_bad_values(ib, flag):
    result = ib.run("--check", flag)
    assert result.code == 2 and "such as" in result.err


@pytest.mark.parametrize("adapter, bridges, pointer", [
    (pcie(16, 16), [pcie(16, 16, 16, 16)], "Gen4x16"),
    (pcie(16, 64, 16, 64), [pcie(16, 32), pcie(16, 64, 16, 64)], "Gen5x16"),
    (pcie(8, 16, 16, 16), [pcie(8, 16, 8, 32)], "Gen4x8"),
    (pcie(8, 16), [pcie(8, 16, 16, 16)], None), (pcie(16, 16), [pcie(16, 16)], None), (pcie(16, 16), [], None),
])
def test_full_pcie_points_to_min_pcie_only_where_the_slot_is_the_limit(ib, tree, adapter, bridges, pointer):
    plug(tree, adapter, *bridges)
    report = ib.check("--full-pcie")
    assert report["reason"] == "slow-pcie" and ("MinPCIe=" in report["message"] + report["advice"]) == bool(pointer)
    if pointer:
        assert f"MinPCIe={pointer} " in report["message"] and ib.outcome(f"--min-pcie={pointer}") == "ready"


def test_a_pinned_host_passes_in_a_slow_slot_and_its_twin_at_x8_fails(ib, tree, config):
    plug(tree, pcie(16, 64, 16, 64), pcie(16, 32), pcie(16, 64, 16, 64))
    # A port of the same rate in a narrow slot must not lower what is asked of the first.
    tree.add("mlx5_1", ACTIVE)
    write(tree.device("mlx5_1") / "device", pcie(8, 32))
    config.write_text(ib.run("--print-config", "--from-host").out)
    assert ib.outcome() == "ready"
    write(tree.pci(ROOT_PORT), pcie(8, 32))
    assert f"slow-pcie: mlx5_0:1 is behind PCIe x8 at 32 GT/s at bridge {ROOT_PORT}, below MinPCIe=Gen5x16" in (
        ib.check()["message"])


def test_an_adapter_at_its_best_is_not_told_to_be_reseated(ib, tree):
    plug(tree, pcie(16, 16, 16, 16))
    assert "allows no more" in ib.check("--min-pcie=Gen5x16")["advice"]


def test_a_pin_says_why_it_lacks_pcie(ib, tree):
    plug(tree, pcie(16, 32), {**pcie(16, 32), "current_link_width": None})
    assert "# Without MinPCIe=: mlx5_0:1 does not report" in ib.run("--print-config", "--from-host").out


@pytest.mark.parametrize("firmware, line", [
    ("28.39.1002", "ready: "), ("28.100.1", "ready: "), ("20.40.01000", "ready: "),
    ("28.9.9999", "wrong-firmware: mlx5_0:1 has firmware 28.9.9999, below 28.39.1002 "),
    ("28.39", "wrong-firmware: "), ("32.41.1000", "wrong-firmware: mlx5_0:1 has firmware 32.41.1000, and "),
    ("", "unsupported: "), ("it's\x1b", "unsupported: "), (None, "unreadable: "),
])
def test_min_firmware(ib, tree, config, firmware, line):
    tree.rails(ACTIVE)
    write(tree.device("mlx5_0"), {"fw_ver": firmware})
    config.write_text("[Require]\nMinFirmware=28.39.1002 20.40.1000\nMinFirmware=28.1.0\n")
    assert ib.check()["message"].startswith(line)


def test_firmware_is_pinned_in_a_comment_that_would_pass_this_host(ib, tree, config):
    tree.rails(ACTIVE, ACTIVE, ACTIVE)
    for n, firmware in enumerate(["28.40.1000", "28.9.1", "20.1.2"]):
        write(tree.device(f"mlx5_{n}"), {"fw_ver": firmware})
    pinned = ib.run("--print-config", "--from-host").out
    assert "\n#MinFirmware=20.1.2 28.9.1\n" in pinned
    config.write_text(pinned.replace("#MinFirmware", "MinFirmware"))
    assert ib.check()["ports"][1]["firmware"] == "28.9.1" and ib.outcome() == "ready"


@pytest.mark.parametrize("ports, remarks", [([ONE_LANE], [1]), ([ONE_LANE, ONE_LANE], [1, 1]), ([ACTIVE], [0]),
                                            ([{**POLLING, "rate": "2.5 Gb/sec (1X SDR)"}], [0]),
                                            ([{**ETHERNET, "rate": "25 Gb/sec (1X EDR)"}], [0])])
def test_remark_on_one_lane(ib, tree, ports, remarks):
    tree.rails(*ports)
    assert [sum("one lane" in note for note in port) for port in notes(ib)] == remarks


def test_remark_on_many_link_losses(ib, tree):
    tree.rails(ACTIVE, ACTIVE)
    tree.count("mlx5_0", link_downed=9)
    tree.count("mlx5_1", link_downed=10)
    assert notes(ib) == [[], ["mlx5_1:1 has lost its link 10 times since its counters were reset"]]


@pytest.mark.parametrize("address, guids, driver, flags, remarks", [
    ("0000:98:00.0", (1, 1), "mlx5_core", [], 1), ("0000:18:00.1", (1, 1), "mlx5_core", [], 0),
    ("0000:98:00.0", (1, 2), "mlx5_core", [], 0), ("0000:98:00.0", (0, 0), "mlx5_core", [], 0),
    ("0000:98:00.0", (1, 1), "hfi1", [], 0), ("0000:98:00.0", (1, 1), "mlx5_core", ["--ignore=b"], 0),
])
def test_remark_on_one_card_in_two_slots(ib, tree, address, guids, driver, flags, remarks):
    for name, at, guid in zip("ab", [ADAPTER, address], guids):
        write(tree.add(name, ACTIVE, address=at, driver=driver), {"sys_image_guid": f"0000:0000:0000:000{guid}"})
    for mode in ["--status"], ["--print-config", "--from-host"]:
        assert ib.run(*mode, *flags).out.count("a:1, b:1 are one card in several PCI slots") == remarks


def test_an_interface_that_is_named_as_a_port_is_told_its_port(ib, tree):
    tree.add("mlx4_0", ACTIVE, ACTIVE)
    tree.interface("ib0", "mlx4_0", 1)
    tree.interface("ib1", "mlx4_0", 2)
    told = "ib1 is a network interface, of port mlx4_0:2"
    assert ib.check("--ports=ib1")["message"].startswith(f"no-adapter: {told} ")
    for flags in ["--ignore=ib1"], ["--ports=mlx4_0:1,ib1", "--min-ports=1"]:
        [note] = ib.run("--status", "--json", *flags).json()["notes"]
        assert note.endswith(told)


def test_a_device_may_have_the_name_of_an_interface(ib, tree):
    tree.add("ib0", ACTIVE)
    tree.interface("ib0", "ib0")
    report = ib.run("--status", "--json", "--ports=ib0").json()
    assert (report["verdict"], report["notes"]) == ("ready", [])
