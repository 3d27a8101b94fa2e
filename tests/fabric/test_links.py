"""--links: what is cabled to what."""
import pytest

from fabric.cables import from_iblinkinfo, from_links
from fabric.packet import PORT_INFO
from fabric.topology import SMALL, Cable, fat_tree

BACK_TO_BACK = [Cable("node1", 1, "sm1", 1)]
# A switch cabled to itself, a ring, and hosts with both ports in use, this one among them.
TANGLED = SMALL + [Cable("leaf1", 4, "leaf1", 5), Cable("leaf1", 6, "leaf2", 6), Cable("node2", 2, "leaf2", 3),
                   Cable("node1", 2, "leaf2", 4)]


def scan(host, *flags):
    result = host.run("--links", "--json", *flags)
    assert (result.code, result.json()["schema"], result.json()["partial"]) == (0, 1, False), result
    return result.json()["links"]


def plan_of(links):
    return [(link["from"]["description"], link["from"]["port"], link["to"]["description"], link["to"]["port"])
            for link in links]


@pytest.mark.parametrize("flags, count", [([], 1), (["--hops=1"], 1), (["--hops=2"], 5), (["--hops=3"], 6),
                                          (["--hops=4"], 8), (["--hops=all"], 8)])
def test_hops_limit_the_list_and_the_queries(cold_host, tap, flags, count):
    links = scan(cold_host, *flags)
    assert plan_of(links) == [cable[:4] for cable in SMALL[:count]]
    assert [link["hops"] for link in links] == [1, 2, 2, 2, 2, 3, 4, 4][:count]
    assert max(len(packet.route) for packet in tap.sent) == links[-1]["hops"]


def test_before_any_sm(cold_host):
    assert {(link["state"], link["to"]["lid"]) for link in scan(cold_host, "--hops=all")} == {("INIT", 0)}


def test_json_and_table_of_a_cable(host, simulator):
    link = scan(host, "--hops=2")[1]
    assert (link["state"], link["from"]["type"], link["to"]["type"]) == ("ACTIVE", "switch", "ca")
    assert (link["to"]["lid"], link["to"]["port_guid"]) == (simulator.lid("node2"), simulator.port_guid("node2"))
    rows = [row.split() for row in host.run("--links", "--hops=2").out.splitlines()]
    assert len(rows) == 6
    assert dict(zip(rows[0], rows[2])) == {
        "HOPS": "2", "FROM": "leaf1[2]", "TO": "node2[1]", "LID": str(link["to"]["lid"]), "TYPE": "ca",
        "GUID": link["to"]["guid"], "STATE": "ACTIVE", "Gb/s": "200"}


def test_rates(cold_host):
    assert [link["rate_gbps"] for link in scan(cold_host, "--hops=3")] == [10, 200, 40, 100, 5, 56]


# The bytes of PortInfo are as libibmad decodes them: capabilities, active width, and active speeds.
@pytest.mark.parametrize("changes, gbps", [({22: 0x40, 62: 0x80}, 400), ({22: 0x40, 31: 0x10, 62: 0x40}, 100),
                                           ({22: 0xc0, 60: 0x08, 56: 0x20, 62: 0x80}, 800),
                                           ({22: 0x40, 60: 0x08, 56: 0x20, 62: 0x80}, 400), ({31: 0}, None)],
                         ids=["NDR", "HDR100", "XDR", "XDR-bits-without-capability", "no-width"])
def test_rates_that_ibsim_lacks(cold_host, tap, changes, gbps):
    def edit(reply):
        if reply.attribute == PORT_INFO:
            for offset, value in changes.items():
                reply.data[offset] = value
    tap.edit = edit
    assert scan(cold_host)[0]["rate_gbps"] == gbps


@pytest.mark.parametrize("cabling", [SMALL, BACK_TO_BACK, TANGLED, fat_tree(8)],
                         ids=["small", "back-to-back", "tangled", "fat-tree"])
def test_same_cables_as_iblinkinfo(host, simulator, cabling):
    ours = from_links(scan(host, "--hops=all"))
    assert ours == from_iblinkinfo(simulator.tool("iblinkinfo", "--line").out)
    assert len(ours) == len(cabling)


def test_an_unplugged_host_has_no_cables(cold_host, simulator):
    simulator.command('Unlink "node1"')
    cold_host.refresh()
    assert scan(cold_host) == []
    assert cold_host.run("--links").out == "No cables found.\n"


def test_node_name_map(cold_host, tmp_path):
    guid = scan(cold_host)[0]["to"]["guid"]
    (tmp_path / "names").write_text(f'# rack 4\n{guid} "top of rack"\n0x99 "absent"\n')
    flag = f"--node-name-map={tmp_path / 'names'}"
    links = scan(cold_host, flag, "--hops=2")
    assert plan_of(links)[:2] == [("node1", 1, "top of rack", 1), ("top of rack", 2, "node2", 1)]
    assert links[0]["to"]["node_description"] == "leaf1"
    assert "top of rack[1]" in cold_host.run("--links", flag).out
    assert cold_host.run("--links", f"--node-name-map={tmp_path / 'missing'}").code == 2


def test_bad_lines_of_a_node_name_map_are_skipped_with_one_warning(cold_host, tmp_path):
    guid = scan(cold_host)[0]["to"]["guid"]
    (tmp_path / "names").write_text(f'<guid>  "booth-1"\n0x99\n{guid} "top of rack"\n')
    result = cold_host.run("--links", f"--node-name-map={tmp_path / 'names'}")
    assert result.code == 0 and "top of rack[1]" in result.out
    assert "names:1: expected a GUID" in result.err and "and 1 more like it" in result.err


def test_node_name_map_in_its_usual_place(cold_host, with_etc):
    guid = scan(cold_host)[0]["to"]["guid"]
    wrapper = with_etc({"rdma/ib-node-name-map": f'{guid} "top of rack"\n'})
    assert "top of rack[1]" in cold_host.run("--links", wrapper=wrapper).out
