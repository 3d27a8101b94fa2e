"""Hosts that look ready, or free of InfiniBand, and are not."""
import pytest

from support.sysfs import ACTIVE, POLLING, pcie, vpd, write

MEMORY_CLASS = "0x058000"
ADAPTER = "0000:18:00.0"


def test_adapter_in_flash_recovery_is_pending(ib, tree):
    tree.function(ADAPTER, MEMORY_CLASS)
    report = ib.check()
    assert (report["reason"], report["pending"]) == ("no-driver", [ADAPTER])
    assert "flash recovery" in report["message"] and "firmware" in report["advice"]
    assert ib.outcome(f"--ignore=pci:{ADAPTER}") == "no-infiniband"
    tree.rails(ACTIVE)
    assert (ib.outcome(), ib.outcome("--min-ports=all")) == ("ready", "no-driver")


@pytest.mark.parametrize("details", [{"vendor": "0x8086"}, {"driver": "vfio-pci"}])
def test_other_memory_controllers_are_not(ib, tree, details):
    tree.function(ADAPTER, MEMORY_CLASS, **details)
    assert ib.outcome() == "no-infiniband"


@pytest.mark.parametrize("driver", [None, "mlx5_core"])
def test_advice_for_a_function_with_a_driver_and_no_port(ib, tree, driver):
    tree.function(ADAPTER, driver=driver)
    for text in ib.check()["advice"], " ".join(ib.run("--status").out.split()), ib.run("--timeout=0").err:
        assert ["network namespaces" in text, "crashed firmware" in text] == [bool(driver)] * 2


@pytest.mark.parametrize("physical, outcome", [
    ("1: Sleep", "no-link"), ("2: Polling", "no-link"), ("3: Disabled", "disabled"),
    ("4: PortConfigurationTraining", "no-link"), ("7: Phy Test", "no-link"), ("9: <unknown>", "no-link"),
    ("6: LinkErrorRecovery", "ready"), ("0: <unknown>", "ready")])
def test_active_port_needs_a_physical_link(ib, tree, physical, outcome):
    tree.rails({**ACTIVE, "phys_state": physical})
    assert ib.outcome() == outcome


def test_monitor_sees_the_cable_of_an_active_port_go(tree, monitor):
    tree.rails(ACTIVE)
    process = monitor()
    tree.set("mlx5_0", {"phys_state": "2: Polling"})
    process.await_err("mlx5_0:1 link lost: now ACTIVE without a link")


@pytest.fixture
def with_sub_function(tree):
    tree.add("mlx5_0", ACTIVE, address=ADAPTER)
    tree.add("mlx5_1", POLLING)
    tree.add("mlx5_2", ACTIVE, address=ADAPTER, sub_function="mlx5_core.sf.2")


@pytest.mark.parametrize("flag, reason", [
    ("--min-ports=1", "virtual-function"), ("--ports=mlx5_*", "virtual-function"),
    (f"--ports=pci:{ADAPTER}", "virtual-function"), ("--ignore=mlx5_0", "virtual-function"), ("--ports=mlx5_2", None)])
def test_sub_function_counts_only_when_it_is_named(ib, with_sub_function, flag, reason):
    assert [port["reason"] for port in ib.check(flag)["ports"]][1:] == ["no-link", reason]


def test_sub_function_without_its_parent_counts(ib, tree, with_sub_function):
    (tree.root / "class/infiniband/mlx5_0").unlink()
    assert ib.check()["message"] == "ready: 1/1 ports"


def test_sub_function_has_the_slot_and_the_link_of_its_parent(ib, tree, with_sub_function):
    write(tree.pci(ADAPTER), pcie(8, 32))
    assert ib.outcome("--ports=mlx5_2", "--full-pcie") == "slow-pcie"
    (tree.pci(ADAPTER) / "vpd").write_bytes(vpd("SMDL=SW_MNG"))
    assert ib.check("--ports=mlx5_2")["ports"][2]["reason"] == "management"


@pytest.mark.parametrize("own, above, said", [
    (pcie(16, 32), [pcie(16, 32), pcie(4, 2.5), pcie(16, 32)], "x4 at 2.5 GT/s at bridge 0000:01:00.0"),
    (pcie(16, 32), [pcie(16, 16, 16, 16), pcie(16, 32)], "x16 at 16 GT/s at bridge 0000:00:01.0"),
    (pcie(16, 32), [pcie(8, 32), pcie(4, 32), pcie(8, 32)], "x4 at 32 GT/s at bridge 0000:01:00.0"),
    (pcie(8, 32), [pcie(2, 32), pcie(8, 32)], "x2 at 32 GT/s at bridge 0000:00:01.0"),
    (pcie(8, 32), [pcie(16, 32), pcie(8, 32)], "has PCIe x8 at 32 GT/s, below x16 at 32 GT/s"),
    (pcie(16, 32), [{**pcie(16, 32), "current_link_width": None}], "unreadable: "),
    (pcie(16, 16, 16, 16), [pcie(8, 32), pcie(16, 16)], "ready: "),
    (pcie(8, 16, 8, 16), [pcie(8, 16)], "ready: "),
    (pcie(16, 32), [{}, {**pcie(0, 32), "current_link_speed": "Unknown"}], "ready: "),
], ids=["inside the board", "old root", "slowest of three", "worse than its own", "its own", "unreadable",
        "half as wide and twice as fast", "small adapter in a large slot", "bridges without links"])
def test_full_pcie_judges_the_slowest_link_to_the_root(ib, tree, own, above, said):
    tree.bridges(ADAPTER, dict(zip(["0000:00:01.0", "0000:01:00.0", "0000:02:00.0"], above)))
    tree.add("mlx5_0", ACTIVE, address=ADAPTER)
    write(tree.pci(ADAPTER), own)
    assert said in ib.check("--full-pcie")["message"]
    assert ib.outcome() == "ready"


def test_status_says_when_vpd_went_unread(sandbox, tree):
    tree.add("fake0", ACTIVE, address=ADAPTER)
    file = tree.pci(ADAPTER) / "vpd"
    file.write_bytes(vpd("plain"))
    file.chmod(0)
    user = sandbox.cli(privileged=False)
    assert "VPD went unread" in user.run("--status").out
    assert "VPD" not in sandbox.cli().run("--status").out + user.run("--status").out
