"""docs/json.md has every key of what was learnt from the fabric, and no other."""
from support.json_doc import keys, names, section, table


def test_sm_and_neighbor(host):
    port = host.run("--check", "--json", "--live-sm=yes", "--neighbor=*").json()["ports"][0]
    assert set(port["sm"]) == table("Key of a port")["sm"]
    assert set(port["neighbor"]) == set(host.run("--links", "--json").json()["links"][0]["to"])


def test_links(host, tap):
    tap.loses = lambda request: request.route == (1, 2)
    report = host.run("--links", "--hops=2", "--json").json()
    assert set(report["links"][0]) == set(table("Key of a link"))
    assert keys(report) - {"schema"} == names(section("`--links`")) - {"schema", "ca", "switch", "router"}
