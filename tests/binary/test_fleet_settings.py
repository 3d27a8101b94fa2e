"""One file for a mixed fleet: no rule is turned off without a word."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING

RAILS = "[Require rails]\nProduct=DGX H100\nMinPorts=8\n"
STRICT = "[Gate]\nUnmatched=fail\n"
EDR = {**ACTIVE, "rate": "100 Gb/sec (4X EDR)"}


def unwrapped(text):
    return " ".join(text.split())


@pytest.fixture
def broken_dgx(tree, config):
    tree.product("DGXH100")
    tree.rails(ACTIVE, *[POLLING] * 7)
    config.write_text(RAILS)


@pytest.mark.parametrize("name", ["ThinkSystem SR630 -[7X02CTO1WW]-", "Box [rev 2", "A\\B", "R750  (x?)"])
def test_pasted_product_matches_as_it_stands(ib, tree, config, broken_dgx, name):
    tree.product(name + "  ")
    config.write_text(RAILS.replace("DGX H100", name))
    assert ib.outcome() == "no-link"


@pytest.mark.parametrize("mode", ["--status", "--print-config", "--timeout=0"])
def test_skipped_section_is_named_with_what_it_was_held_against(ib, config, broken_dgx, mode):
    result = ib.run(mode)
    for part in f"[Require rails] at {config}:1 (Product=DGX H100)", "product DGXH100", "host ":
        assert part in unwrapped(result.out + result.err)


def test_skipped_sections_in_json(ib, config, broken_dgx):
    config.write_text(RAILS + "[Gate]\nHost=sm[01-02]\nWait=no\n")
    report = ib.run("--print-config", "--json", "--host=gpu7.example.org").json()
    assert (report["host"], report["product"]) == ("gpu7", "DGXH100")
    assert report["skipped"] == [
        {"header": "[Require rails]", "origin": f"{config}:1", "condition": "Product=DGX H100"},
        {"header": "[Gate]", "origin": f"{config}:4", "condition": "Host=sm[01-02]"}]


def test_a_section_for_each_of_many_hosts_fills_neither_screen_nor_journal(ib, config, broken_dgx):
    config.write_text("".join(f"[Require n{n}]\nHost=n{n}\n" for n in range(5000)))
    assert len(ib.run("--status").out.splitlines()) < 40
    assert [len(line) < 600 for line in ib.run("--timeout=0").err.splitlines() if "skipped" in line] == [True]


@pytest.mark.parametrize("more, flags, outcome", [
    ("", [], "no-rules"), ("[Require]\n", [], "no-rules"), ("", ["--unmatched=pass"], "ready"),
    ("", ["--product=dgx h100"], "no-link"), ("", ["--min-ports=1"], "ready"),
    ("", ["--infiniband=off"], "no-infiniband"), ("[Require plain]\nHost=cn[01-20]\n", ["--host=cn07"], "ready"),
    ("[Require plain]\nHost=cn[01-20]\n", ["--host=cn21"], "no-rules"),
    ("[Require sm]\nProduct=DGX*\nWhen=boot\n", [], "ready")])
def test_unmatched_fail(ib, config, broken_dgx, more, flags, outcome):
    config.write_text(STRICT + RAILS + more)
    assert ib.outcome(*flags) == outcome


def test_unmatched_fail_is_for_hosts_with_infiniband(ib, tree, config):
    config.write_text(STRICT + RAILS)
    tree.rails(ETHERNET)
    assert (ib.outcome(), ib.outcome("--infiniband=required")) == ("no-infiniband", "no-adapter")
    tree.function("0000:03:00.0")
    assert ib.outcome() == "no-rules"


def test_unmatched_host_can_still_be_pinned_and_listed(ib, config, broken_dgx):
    config.write_text(STRICT + RAILS)
    assert ib.run("--counters").code == 0
    config.write_text(STRICT + ib.run("--print-config", "--from-host").out)
    assert ib.outcome() == "ready"


@pytest.mark.parametrize("flags", [["--host=n1"], ["--monitor", "--product=x"], ["--check", "--retry", "--host=n1"],
                                   ["--check", "--host=n[1-2]"], ["--check", "--host="]])
def test_only_a_single_look_poses_as_another_host(ib, flags):
    result = ib.run(*flags)
    assert result.code == 2 and "--host" in result.err


def test_posing_leaves_the_metrics_alone(ib, config, broken_dgx, tmp_path):
    config.write_text(f"[Gate]\nTextfile={tmp_path}/ib.prom\n")
    ib.run("--check", "--host=other")
    assert not (tmp_path / "ib.prom").exists()
    ib.run("--check")
    assert (tmp_path / "ib.prom").exists()


def notes(ib):
    """Those on the settings, once both modes are known to show the same in both formats."""
    found = ib.run("--print-config", "--json").json()["notes"]
    assert ib.run("--status", "--json").json()["notes"] == found
    for mode in "--print-config", "--status":
        text = unwrapped(ib.run(mode).out)
        assert all(note in text for note in found)
    return found


@pytest.mark.parametrize("ports, lines, note", [
    ([ACTIVE], "Ports=mlx5_0 mlx5_1\nMinPorts=3", "MinPorts=3, but Ports= names only 2"),
    ([ACTIVE], "When=boot\nPorts=mlx5_0 pci:0000:10:00.0\nMinPorts=2", "names only 1"),
    ([ACTIVE], "Ports=mlx5_*\nMinPorts=3", None),
    ([ACTIVE, EDR], "MinRate=HDR", None),
    ([ACTIVE], "[Gate]\nUnmatched=fail", "fails this host"),
    ([ETHERNET], "MinRate=HDR", "passes as no-infiniband"),
    ([ETHERNET], "MinPorts=all", "passes as no-infiniband"),
    ([ETHERNET], "MinPorts=1", None),
    ([ETHERNET], "", None),
    ([INIT], "MinPorts=1\n[Gate]\nInfiniBand=off", "InfiniBand=off"),
    ([ACTIVE], "FullPCIe=yes\n[Gate]\nUnmatched=fail", "can fail no host"),
    ([ACTIVE], "[Gate]\nSettle=5min", "not shorter than Timeout="),
    ([ACTIVE], "When=boot\nLiveSM=yes", None),
])
def test_rules_that_cannot_do_what_they_seem_to(ib, tree, config, ports, lines, note):
    tree.rails(*ports)
    config.write_text(f"[Require]\n{lines}\n")
    assert [note in found for found in notes(ib)] == ([True] if note else [])


@pytest.mark.parametrize("mode", ["--check", "--status", "--print-config", "--timeout=0", "--counters"])
def test_host_that_slurm_would_match_is_warned_in_every_mode(sandbox, tree, mode):
    tree.add("ibrail0", ACTIVE)
    sandbox.write("/etc/ib-ready.conf", "[Require a]\nHost=gpu[001-016],node[01]\nMinPorts=8\n")
    result = sandbox.cli(host="node01").run(mode)
    assert result.code == 0 and "ib-ready.conf:1: in Host= of [Require a], node[01] is a glob" in result.err
    assert "is a glob" not in sandbox.cli(host="node02").run(mode).err


def test_the_monitor_and_the_notes_have_that_warning_too(ib, config, monitor, tree):
    tree.rails(ACTIVE)
    config.write_text("[Gate]\nHost=@gpu\n")
    monitor().await_err("@gpu can match no host name")
    assert "@gpu can match no host name" in ib.run("--print-config", "--json").json()["notes"][0]


def test_one_selector_may_name_two_ports(ib, tree, config):
    tree.add("mlx4_0", ACTIVE, ACTIVE)
    config.write_text("[Require]\nPorts=mlx4_0\nMinPorts=2\n")
    assert notes(ib) == []


def test_fabric_rule_in_a_boot_group_on_omni_path(ib, tree, config):
    tree.add("hfi1_0", ACTIVE, driver="hfi1")
    config.write_text("[Require sm]\nWhen=boot\nLiveSM=yes\n")
    [note] = notes(ib)
    assert note.startswith("[Require sm] has LiveSM=") and "Omni-Path" in note and "Timeout=" in note


def test_settings_are_printed_beside_stuck_firmware(ib, tree, config):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0")
    config.write_text("[Require]\nMinRate=HDR\n")
    result = ib.run("--print-config")
    assert result.code == 0 and "MinRate=HDR" in result.out and result.seconds < 3


@pytest.mark.parametrize("flag", ["--settle=5s", "--wait=no", "--interval=1s", "--events", "--when=boot"])
def test_check_says_when_a_flag_has_no_effect(ib, tree, flag):
    tree.rails(ACTIVE)
    result = ib.run("--check", flag)
    assert (result.code, result.out) == (0, "ready: 1/1 ports\n")
    assert "no effect" in result.err and flag.split("=")[0] in result.err


def test_check_is_silent_on_the_files_settings_for_waits(ib, tree, config):
    tree.rails(ACTIVE)
    config.write_text("[Gate]\nSettle=5s\n")
    assert ib.run("--check", "--timeout=3s", "--min-rate=HDR").err == ""
