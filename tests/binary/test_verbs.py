"""What trees can show of Verbs=, --probe and the remarks on jobs. The rest is in tests/vm/scenarios/verbs.sh."""
import pytest

from support.json_doc import table
from support.sysfs import ACTIVE, ETHERNET, INIT


def test_a_tree_cannot_pass_the_rule(ib, tree):
    tree.rails(ACTIVE)
    assert ib.outcome("--verbs") == "unsupported"
    assert ib.outcome("--verbs=no") == "ready"
    assert "Verbs=" not in ib.run("--print-config", "--from-host").out


@pytest.mark.parametrize("ports, code, start", [
    ([ACTIVE], 3, "unsupported: "), ([INIT], 1, "no-sm: "), ([ETHERNET], 0, "no-infiniband: ")])
def test_the_probe_has_the_exit_status_of_a_check(ib, tree, ports, code, start):
    tree.rails(*ports)
    result = ib.run("--probe")
    assert result.code == code and result.out.splitlines()[-1].startswith(start)


def test_the_probe_shows_its_progress_and_the_step_that_fails(ib, tree):
    tree.rails(ACTIVE, INIT)
    result = ib.run("--probe", "--json")
    first, second = result.json()["ports"]
    assert first["steps"] == [{"name": "link", "ok": True}, {"name": "node", "ok": False}]
    assert (second["reason"], second["steps"]) == ("no-sm", [{"name": "link", "ok": False}])
    assert set(first) == set(table("Key of a probed port"))
    assert "mlx5_1:1 (2 of 2)" in result.err


@pytest.mark.parametrize("port, pkeys, remark", [
    (ACTIVE, ["0x0000", "0x8000"], "is in no partition"),
    (ACTIVE, ["0x7fff", "0x0012"], "is only a limited member"),
    (ACTIVE, ["0x7fff", "0x0000", "0x8012"], None),
    (ACTIVE, ["0x7fff", "N/A"], None),
    (INIT, ["0x0000"], None),
])
def test_status_remarks_on_partitions(ib, tree, port, pkeys, remark):
    tree.rails({**port, **{f"pkeys/{index}": pkey for index, pkey in enumerate(pkeys)}})
    notes = ib.run("--status", "--json").json()["ports"][0]["notes"]
    assert [remark in note for note in notes] == [True] * bool(remark)


@pytest.mark.parametrize("file, zeros", [("ports/1/gids/0", "fe80" + ":0000" * 7), ("node_guid", "0000" + ":0000" * 3)])
def test_status_remarks_on_a_guid_of_zeros(ib, tree, file, zeros):
    tree.rails(ACTIVE, ACTIVE)
    (tree.device("mlx5_1") / file).write_text(zeros)
    result = ib.run("--status")
    assert result.code == 0 and result.out.count("Note: ") == result.out.count("mlx5_1:1 has a GUID of all zeros") == 1


@pytest.mark.parametrize("flags", [["--check", "--verbs"], ["--timeout=0", "--verbs"], ["--probe"]])
def test_no_m_key_is_needed(ib, tree, flags):
    tree.rails(ACTIVE)
    assert ib.run(*flags, "--mkey-file=/no/such/file").code == 3
