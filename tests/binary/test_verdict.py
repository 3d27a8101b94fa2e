"""The verdict without settings, for each kind of host."""
import pytest

from support.sysfs import ACTIVE, ARMED, DISABLED, ETHERNET, INIT, OMNI_PATH_CLASS, OTHER_NETWORK_CLASS, POLLING

SLOT = "0000:03:00.0"
HFI1 = {"driver": "hfi1", "vendor": "0x8086", "pci_class": OMNI_PATH_CLASS}


@pytest.mark.parametrize("port, expected", [
    (ACTIVE, "ready"),
    ({**ACTIVE, "sm_lid": "0xbfff"}, "ready"),
    ({**ACTIVE, "lid": "0x1"}, "ready"),
    ({**ACTIVE, "lid": "0xffff"}, "ready"),
    ({**ACTIVE, "rate": None}, "ready"),
    ({**ACTIVE, "sm_lid": "0x0"}, "no-sm"),
    ({**ACTIVE, "sm_lid": "0xc000"}, "no-sm"),
    ({**ACTIVE, "sm_lid": "0xffff"}, "no-sm"),
    ({**ACTIVE, "sm_lid": "0x10001"}, "no-sm"),
    (INIT, "no-sm"),
    ({**ACTIVE, "state": "2: INIT"}, "no-sm"),
    (ARMED, "not-active"),
    ({**ACTIVE, "state": "5: ACTIVE_DEFER"}, "not-active"),
    ({**ACTIVE, "state": "5: ACTIVE_DEFER", "phys_state": "6: LinkErrorRecovery"}, "not-active"),
    ({**POLLING, "phys_state": "5: LinkUp", "sm_lid": "0x1"}, "port-down"),
    (POLLING, "no-link"),
    ({**POLLING, "phys_state": "4: PortConfigurationTraining"}, "no-link"),
    ({**ACTIVE, "state": "1: DOWN", "phys_state": "2: Polling"}, "no-link"),
    ({**POLLING, "state": "-1: UNKNOWN", "phys_state": "9: <unknown>"}, "no-link"),
    (DISABLED, "disabled"),
    ({**ACTIVE, "state": "1: DOWN", "phys_state": "3: Disabled"}, "disabled"),
    ({**ACTIVE, "state": None}, "unreadable"),
    ({**ACTIVE, "state": ""}, "unreadable"),
    ({**ACTIVE, "state": "banana"}, "unreadable"),
    ({**ACTIVE, "sm_lid": None}, "unreadable"),
])
def test_state_of_a_single_port(ib, tree, port, expected):
    tree.rails(port)
    assert ib.outcome() == expected


@pytest.mark.parametrize("name, port, details", [
    ("irdma0", {**ETHERNET, "lid": "0x1"}, {"driver": "ice", "vendor": "0x8086", "node_type": "4: RNIC"}),
    ("mlx5_0", ETHERNET, {}),
    ("mlx5_bond_0", {**ETHERNET, "sm_lid": "0x1"}, {}),
    ("efa_0", {**ETHERNET, "link_layer": "Unknown"}, {"driver": "efa", "node_type": "7: unspecified"}),
    ("mana_0", {**ETHERNET, "rate": None}, {"driver": "mana", "vendor": "0x1414"}),
])
def test_other_link_layers_never_open_the_gate(ib, tree, name, port, details):
    tree.add(name, port, **details)
    report = ib.check()
    assert report["verdict"] == "no-infiniband" and name in report["message"]
    assert [(port["counted"], port["ready"], port["reason"]) for port in report["ports"]] == [
        (False, False, "ethernet")]
    assert ib.outcome("--infiniband=required") == "no-adapter"
    tree.add("mlx5_9", INIT)
    assert ib.outcome() == "no-sm"


@pytest.mark.parametrize("ports, expected", [
    ((ETHERNET, POLLING), "no-link"), ((INIT, ETHERNET), "no-sm"), ((ETHERNET, ACTIVE), "ready"),
    ((POLLING, ACTIVE), "ready"), ((ETHERNET, ETHERNET), "no-infiniband"),
])
def test_each_port_of_a_mixed_card_has_its_own_link_layer(ib, tree, ports, expected):
    tree.add("mlx4_0", *ports, driver="mlx4_core", pci_class=OTHER_NETWORK_CLASS)
    assert ib.outcome() == expected


def test_mixed_card_whose_ethernet_port_registers_first_is_still_pending(ib, tree):
    tree.add("mlx4_0", ETHERNET, address=SLOT, driver="mlx4_core", pci_class=OTHER_NETWORK_CLASS)
    tree.function(SLOT, OTHER_NETWORK_CLASS, files={"mlx4_port1": "eth", "mlx4_port2": "ib"})
    assert ib.outcome() == "no-driver"


@pytest.mark.parametrize("port, expected", [
    (ACTIVE, "ready"),
    ({**ACTIVE, "lid": "0x10002", "sm_lid": "0x10001"}, "ready"),
    ({**ACTIVE, "sm_lid": "0xffffffff"}, "no-sm"),
    ({**ACTIVE, "sm_lid": "0x0"}, "no-sm"),
    ({**POLLING, "phys_state": "9: <unknown>"}, "no-link"),
])
def test_omni_path_counts(ib, tree, port, expected):
    tree.add("hfi1_0", port, **HFI1)
    assert ib.outcome() == expected


@pytest.mark.parametrize("function, expected", [
    ({}, "no-driver"),
    ({"driver": "mlx5_core"}, "no-driver"),
    ({"pci_class": "0x0c0600", "vendor": "0x1077"}, "no-driver"),
    ({"pci_class": OMNI_PATH_CLASS, "vendor": "0x8086"}, "no-driver"),
    ({"pci_class": OTHER_NETWORK_CLASS}, "no-driver"),
    ({"pci_class": OTHER_NETWORK_CLASS, "driver": "mlx4_core",
      "files": {"mlx4_port1": "eth", "mlx4_port2": "auto (ib)"}}, "no-driver"),
    ({"pci_class": OTHER_NETWORK_CLASS, "driver": "mlx4_core",
      "files": {"mlx4_port1": "eth", "mlx4_port2": "eth"}}, "no-infiniband"),
    ({"pci_class": OTHER_NETWORK_CLASS, "vendor": "0x8086", "driver": "iwlwifi"}, "no-infiniband"),
    ({"pci_class": "0x020000"}, "no-infiniband"),
    ({"driver": "vfio-pci"}, "no-infiniband"),
    ({"driver": "pci-stub"}, "no-infiniband"),
])
def test_function_without_an_rdma_device(ib, tree, function, expected):
    tree.function(SLOT, **function)
    assert ib.outcome() == expected


def test_device_whose_ports_are_not_filled_in_yet(ib, tree):
    tree.add("mlx5_0")
    assert ib.outcome() == "no-driver"


@pytest.mark.parametrize("has_class_folder", [False, True])
def test_host_without_rdma(ib, tree, has_class_folder):
    if has_class_folder:
        (tree.root / "class/infiniband").mkdir()
    assert ib.outcome() == "no-infiniband"
    assert ib.outcome("--infiniband=required") == "no-adapter"


def test_off_passes_a_broken_host(ib, tree):
    tree.rails(DISABLED)
    assert ib.outcome("--infiniband=off", "--min-ports=8") == "no-infiniband"


def test_port_without_a_link_layer_file_is_infiniband(ib, tree):
    tree.add("ibsim0", ACTIVE)
    (tree.port("ibsim0") / "link_layer").unlink()
    assert ib.outcome() == "ready"


def test_virtual_function_counts_only_if_named_or_without_its_parent(ib, tree):
    tree.add("mlx5_1", ACTIVE, address="0000:03:00.1")
    assert ib.outcome() == "ready"
    tree.add("mlx5_0", INIT, address=SLOT)
    tree.function("0000:03:00.1", parent=SLOT)
    report = ib.check()
    assert (report["reason"], report["ports"][1]["reason"]) == ("no-sm", "virtual-function")
    assert ib.outcome("--ports=mlx5_*", "--min-ports=1") == "no-sm"
    assert ib.outcome("--ports=mlx5_1") == "ready"


def test_idle_virtual_functions_are_not_awaited(ib, tree):
    tree.add("mlx5_0", ACTIVE, address=SLOT)
    tree.add("mlx5_1", POLLING, address="0000:03:00.1", parent=SLOT)
    tree.function("0000:03:00.2", parent=SLOT)
    assert ib.check("--min-ports=all")["message"] == "ready: 1/1 ports"


@pytest.mark.parametrize("name", ["smi0", "a_smi", "planes", "a0"])
def test_smi_sub_device_is_not_a_rail(ib, tree, name):
    tree.add("mlx5_0", ACTIVE, address=SLOT)
    tree.add(name, *[ACTIVE] * 4, address=SLOT)
    report = ib.check("--min-ports=2")
    assert (report["reason"], report["ready_ports"]) == ("too-few-ports", 1)
    assert {port["reason"] for port in report["ports"] if port["device"] == name} == {"management"}


def test_unreadable_adapter_does_not_hide_a_healthy_one(ib, tree):
    tree.rails({**ACTIVE, "state": None}, ACTIVE)
    report = ib.check()
    assert report["verdict"] == "ready"
    assert [(port["state"], port["reason"]) for port in report["ports"]] == [(None, "unreadable"), ("ACTIVE", None)]


@pytest.mark.parametrize("wanted, expected", enumerate(
    ["ready", "not-active", "no-sm", "port-down", "unreadable", "no-driver", "no-link", "disabled"], start=1))
def test_reason_is_that_of_the_last_port_needed(ib, tree, wanted, expected):
    held_down = {**POLLING, "phys_state": "5: LinkUp"}
    tree.rails(INIT, DISABLED, ACTIVE, {**ACTIVE, "state": None}, POLLING, ARMED, held_down)
    tree.function(SLOT)
    assert ib.outcome(f"--min-ports={wanted}") == expected


def test_ethernet_port_is_not_queried(ib, tree, opens):
    tree.rails(ETHERNET, ACTIVE)
    state = opens(tree.port("mlx5_0") / "state")
    assert ib.run("--check").code == 0
    assert state.count() == 0
