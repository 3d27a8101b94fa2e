"""--print-config, whose output is itself a settings file."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING

EVERYTHING = """\
[Gate]
InfiniBand=required
Timeout=1min 30s
Wait=no
Settle=2s
Ignore=mlx5_9 pci:0000:03:00.0
Textfile=/var/lib/node exporter/ib.prom
[Monitor]
Interval=5s
Events=yes
[Require rails]
Ports=mlx5_[0-7]
Ports=guid:0x0200000000000101
MinPorts=8
MinRate=NDR
FullPCIe=yes
MinPCIe=Gen5x16
MinFirmware=28.39.1002
MinFirmware=20.40.1000
MinMTU=4096
PKey=0x8012, 0x7fff
Interface=ib0:mtu=4092 ib1:carrier
[Require fabric]
When=boot
LiveSM=yes
Reach=1 0x0002c90300001234
Neighbor=leaf 1*[7]
"""
NDR = {**ACTIVE, "rate": "400 Gb/sec (4X NDR)"}


@pytest.mark.parametrize("text, flags", [("", []), (EVERYTHING, []), (EVERYTHING, ["--ports=a,b", "--timeout="])],
                         ids=["defaults", "file", "file and flags"])
def test_round_trip(ib, config, text, flags):
    config.write_text(text)
    before = ib.settings(*flags)
    config.write_text(ib.run("--print-config", *flags).out)
    assert ib.settings() == before


def test_defaults(ib):
    settings = ib.settings()
    assert {"InfiniBand": "auto", "Timeout": "180s", "Wait": "yes", "Settle": "0"}.items() <= settings["Gate"].items()
    assert {"Ports": "", "MinPorts": "1", "When": "always", "LiveSM": "no"}.items() <= settings["Require"].items()
    assert settings["Monitor"] == {"Interval": "10s", "Events": "no"}


@pytest.fixture
def pinned(ib, tree, config):
    """A host with two fast rails, a storage port, an uncabled port and Ethernet, pinned as it is."""
    tree.product("Box [rev. 2] *")
    tree.rails(NDR, NDR, ACTIVE, POLLING, ETHERNET)
    result = ib.run("--print-config", "--from-host")
    assert result.code == 0
    config.write_text(result.out)


def test_pinned_host_passes_under_any_names(ib, tree, pinned):
    tree.rename("mlx5_0", "ibp16s0")
    assert ib.check()["message"] == "ready: 3/3 ports"


@pytest.mark.parametrize("port, reason", [(INIT, "no-sm"), (ACTIVE, "slow-link")])
def test_pinned_host_fails_with_a_worse_rail(ib, tree, pinned, port, reason):
    tree.set("mlx5_1", port)
    tree.set("mlx5_3", NDR)
    assert ib.outcome() == reason


def test_pin_holds_for_its_product_alone(ib, tree, pinned):
    tree.unplug("mlx5_1")
    report = ib.check()
    assert report["message"].startswith("too-few-ports: pci:0000:11:00.0 matches no InfiniBand port; group ")
    tree.product("Box [rev. 2] XL")
    assert ib.outcome() == "ready"


def test_only_the_cabled_port_of_a_card_is_pinned(ib, tree, config):
    tree.add("mlx4_0", POLLING, ACTIVE)
    config.write_text(ib.run("--print-config", "--from-host").out)
    assert ib.check()["message"] == "ready: 1/1 ports"
    tree.set("mlx4_0", ACTIVE, 1)
    tree.set("mlx4_0", POLLING, 2)
    assert ib.outcome() == "no-link"


@pytest.mark.parametrize("port", [INIT, ETHERNET])
def test_host_without_a_ready_port_is_not_pinned(ib, tree, port):
    tree.rails(port)
    result = ib.run("--print-config", "--from-host")
    assert (result.code, result.out) == (1, "") and "no ready port" in result.err


@pytest.mark.parametrize("product, key", [
    ("To be filled by O.E.M.", "Host"), ("To Be Filled By O.E.M. ", "Host"), ("System Product Name", "Host"),
    ("Default string", "Host"), ("Not Specified", "Host"), ("N/A", "Host"), ("PowerEdge R650", "Product"),
    ("Virtual Machine", "Host"), ("VMware20,1", "Host"), ("KVM", "Host"), ("Standard PC (Q35 + ICH9, 2009)", "Host"),
    ("HVM domU", "Host"), ("Google Compute Engine", "Host"), ("OpenStack Nova", "Host"), ("DGXH100", "Product")])
def test_placeholder_is_not_pinned(ib, tree, product, key):
    tree.product(product)
    tree.rails(ACTIVE)
    lines = ib.run("--print-config", "--from-host").out.splitlines()
    assert [line.split("=")[0] for line in lines if line.startswith(("Host=", "Product="))] == [key]
    assert ("every host of product" in lines[0] and "login nodes too" in lines[0]) == (key == "Product")


def groups_pinned_with(ib, config, *flags):
    config.write_text(ib.run("--print-config", "--from-host", *flags).out)
    return [values for name, values in ib.settings().items() if name.startswith("Require ")]


def test_rule_flags_are_kept_in_each_group(ib, tree, config):
    tree.rails(NDR, NDR, ACTIVE)
    groups = groups_pinned_with(ib, config, "--full-pcie", "--pkey=0x8012", "--pkey=0x8013", "--min-rate=EDR",
                                "--neighbor=rack #1", "--when=check")
    kept = {"FullPCIe": "yes", "PKey": "0x8012 0x8013", "MinRate": "EDR", "Neighbor": "rack #1", "When": "check"}
    assert [kept.items() <= group.items() for group in groups] == [True, True]
    assert [group["MinPorts"] for group in groups] == ["2", "1"]


@pytest.mark.parametrize("more", [[], ["--when=boot"]])
def test_flags_choose_the_ports_and_how_many_are_needed(ib, tree, config, more):
    tree.rails(NDR, NDR, ACTIVE)
    [group] = groups_pinned_with(ib, config, "--ports=mlx5_[12]", "--min-ports=1", *more)
    assert {"Ports": "pci:0000:11:00.0 pci:0000:12:00.0", "MinPorts": "1", "MinRate": "200"}.items() <= group.items()


def test_flag_that_is_not_kept_is_named(ib, tree):
    tree.rails(ACTIVE)
    assert "--settle has no effect" in ib.run("--print-config", "--from-host", "--settle=5s").err


def test_pin_on_a_host_without_a_name_comes_with_a_warning(sandbox, tree):
    tree.add("lab0", ACTIVE)
    assert "no name yet" in sandbox.cli(host="localhost").run("--print-config", "--from-host").err
    tree.product("R650")
    assert sandbox.cli(host="localhost").run("--print-config", "--from-host").err == ""
