"""docs/json.md has every key of the output, and no other. tests/fabric does the same for what needs a fabric."""
import json

import pytest

from support.json_doc import keys, names, section, table
from support.sysfs import ACTIVE, ETHERNET, INIT, pcie


@pytest.mark.parametrize("mode", ["--check", "--status", "--timeout=0"])
@pytest.mark.parametrize("ports", [[ACTIVE], [INIT, ETHERNET]], ids=["ready", "not ready"])
def test_verdict(ib, tree, mode, ports):
    tree.rails(*ports)
    report = ib.run(mode, "--json").json()
    assert set(report) == set(table("Key"))
    assert keys(report["groups"]) == table("Key")["groups"]
    assert [set(port) for port in report["ports"]] == [set(table("Key of a port"))] * len(ports)


@pytest.mark.parametrize("key", ["pcie", "pkeys", "interfaces"])
def test_parts_of_a_port(ib, tree, key):
    tree.bridges("0000:03:00.0", {"0000:02:00.0": pcie(4, 32)})
    tree.add("mlx5_0", ACTIVE, address="0000:03:00.0")
    tree.function("0000:03:00.0", files=pcie(16, 32))
    tree.interface("ib0", "mlx5_0")
    assert keys(ib.run("--status", "--json").json()["ports"][0][key]) == table("Key of a port")[key]


def test_counters(ib, tree):
    tree.rails(ACTIVE)
    tree.count("mlx5_0", port_xmit_data=1024, symbol_error=65535)
    example = json.loads(section("`--counters`").split("```")[1].removeprefix("json"))
    assert ib.run("--counters", "--json").json() == {**example, "window_seconds": None}


def test_print_config(ib, config):
    config.write_text("[Gate]\nProduct=another\n")
    assert keys(ib.run("--print-config", "--json").json()) - {"schema"} == (
        names(section("`--print-config`")) - {"schema", "default"})


def test_check_config(ib):
    report = ib.run("--check-config", "--json", "--host=n1").json()
    assert keys(report) - {"schema"} == names(section("`--check-config`"))
