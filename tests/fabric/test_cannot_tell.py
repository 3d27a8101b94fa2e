"""Ports that cannot put a question: none of them passes a rule silently."""
import pytest

from fabric.host import DEVICE, READY, not_ready
from fabric.packet import CLASS_PORT_INFO, PATH_RECORD, PERFORMANCE, SA
from support.sysfs import OMNI_PATH_CLASS

RULES = ["--live-sm=yes", "--reach=1", "--neighbor=*"]


def test_without_qp0_the_sa_alone_decides(host, simulator, tap):
    host.lose_qp0()
    result = host.run("--check", "--json", "--live-sm=yes")
    sm = result.json()["ports"][0]["sm"]
    assert (result.code, sm["guid"], sm["state"], sm["priority"]) == (0, None, None, None)
    assert sm["round_trip_ms"] > 0
    assert tap.kinds() == [(SA, CLASS_PORT_INFO)]
    simulator.kill_sm()
    assert host.check("--live-sm=yes") == not_ready("sm-silent", "gets no answer from the SA of its subnet manager")


def test_without_qp0_peers_are_reached_through_their_performance_agents(host, simulator, tap):
    host.lose_qp0()
    assert host.check(f"--reach={simulator.lid('node2')},{simulator.port_guid('node3')}") == READY
    assert set(tap.kinds()) == {(SA, PATH_RECORD), (PERFORMANCE, CLASS_PORT_INFO)}
    assert host.check("--reach=99") == not_ready("unreachable", "cannot reach LID 99: it does not answer")


@pytest.mark.parametrize("sign", ["cap_mask", "has_smi", "physfn"])
def test_without_qp0_cables_cannot_be_followed(host, tap, sign):
    if sign == "cap_mask":
        host.lose_qp0()
    elif sign == "has_smi":
        host.tree.set(DEVICE, {"has_smi": "0"})
    else:
        host.tree.function("0000:80:00.0", driver="vfio-pci")
        host.tree.function((host.tree.device(DEVICE) / "device").resolve().name, parent="0000:80:00.0")
    assert host.check("--neighbor=*") == not_ready("unsupported",
                                                   "has no QP0, so it cannot ask what its cable leads to", 3)
    links = host.run("--links")
    assert links.code == 3 and "unsupported: ibsim0:1 has no QP0" in links.out
    assert tap.sent == []


def test_without_umad_each_rule_says_what_it_needs(host):
    # No real adapter has the simulator's name, so this opens nothing on a host that has one.
    host.environment["LD_PRELOAD"] = ""
    assert host.check() == READY
    for flags in [("--check", rule) for rule in RULES] + [("--links",), ("--live-sm=yes", "--timeout=0")]:
        result = host.run(*flags)
        assert result.code == 3, result
        assert "no-access: ibsim0:1 " in result.out and "/dev/infiniband/umad*" in result.out
        assert "ibwarn" not in result.err


def test_a_scan_that_can_use_only_some_ports_is_partial(host, simulator):
    host.tree.add("unknown0", simulator.port_files("node2"))
    result = host.run("--links", "--json")
    scan = result.json()
    assert (result.code, len(scan["links"]), [gap["reason"] for gap in scan["gaps"]]) == (1, 1, ["no-access"])
    assert host.run("--links", f"--ports={DEVICE}").code == 0


def test_omni_path_is_never_asked(host, simulator, tap):
    host.tree.unplug(DEVICE)
    host.tree.add("hfi1_0", simulator.port_files("node1"), pci_class=OMNI_PATH_CLASS, vendor="0x8086", driver="hfi1")
    assert host.check() == READY
    for flags in [("--check", rule) for rule in RULES] + [("--links",)]:
        result = host.run(*flags)
        assert result.code == 3 and "unsupported: hfi1_0:1 is Omni-Path" in result.out, result
    assert tap.joins == 0
