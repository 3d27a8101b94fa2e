"""Ports that cannot put a question: none of them passes a rule silently."""
import pytest

from fabric.host import DEVICE, READY, not_ready
from fabric.packet import CLASS_PORT_INFO, PATH_RECORD, PERFORMANCE, SA
from support.sysfs import OMNI_PATH_CLASS

RULES = ["--live-sm=yes", "--reach=1", "--neighbor=*"]


def make_virtual(host):
    host.tree.function("0000:80:00.0", driver="vfio-pci")
    host.tree.function((host.tree.device(DEVICE) / "device").resolve().name, parent="0000:80:00.0")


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


@pytest.mark.parametrize("sign", ["cap_mask", "physfn"])
def test_without_qp0_cables_cannot_be_followed(host, tap, sign):
    if sign == "cap_mask":
        host.lose_qp0()
    else:
        make_virtual(host)
    assert host.check("--neighbor=*") == not_ready("unsupported",
                                                   "has no QP0, so it cannot ask what its cable leads to", 3)
    links = host.run("--links")
    assert links.code == 3 and "unsupported: ibsim0:1 has no QP0" in links.out
    assert tap.sent == []


def test_has_smi_is_trusted_only_when_it_is_1(host):
    host.tree.set(DEVICE, {"has_smi": "0"})
    assert host.check("--neighbor=leaf1") == READY
    make_virtual(host)
    assert host.check("--neighbor=leaf1")[0] == 3
    host.tree.set(DEVICE, {"has_smi": "1"})
    assert host.check("--neighbor=leaf1") == READY


def test_silence_proves_nothing_on_a_vf_that_may_need_a_grh(host, simulator, tap):
    make_virtual(host)
    rules = ["--live-sm=yes", f"--reach={simulator.lid('node2')}", f"--reach={simulator.port_guid('node2')}"]
    assert host.check(*rules) == READY
    tap.loses = lambda request: True
    for rule in rules:
        code, line = host.check(rule)
        assert code == 3 and "cannot tell whether it needs a GRH" in line, line


@pytest.mark.parametrize(("node", "start"), [("umad63", "no-access: "), ("umad64", "unsupported: ")])
def test_a_umad_node_that_libibumad_cannot_find_is_named(host, node, start):
    host.environment["LD_PRELOAD"] = ""
    folder = host.tree.root / "class/infiniband_mad" / node
    folder.mkdir(parents=True)
    (folder / "ibdev").write_text(f"{DEVICE}\n")
    (folder / "port").write_text("1\n")
    code, line = host.check("--live-sm=yes")
    assert code == 3 and line.startswith(start) and (node in line) != ("needs root" in line), line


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
