"""--check-config, which judges the settings without a host."""
import random

import pytest

from support.sysfs import ACTIVE

FLEET = """\
[Gate]
Unmatched=fail
[Require cpu]
Host=cn[0001-1900]
[Require rails]
Host=gpu[001-064]
MinPorts=8
[Require storage]
Host=GPU* io?
"""


def sets(ib, *flags):
    return {one["hosts"]: "no-rules" if one["no_rules"] else "off" if one["off"] else one["groups"]
            for one in ib.run("--check-config", "--json", *flags).json()["sets"]}


def test_each_set_of_hosts_has_one_line(ib, config):
    config.write_text(FLEET + "[Gate]\nHost=login*\nInfiniBand=off\n")
    result = ib.run("--check-config", "--host=cn[0001-1900],gpu[001-070]\nlogin1.site", "--host", "IO[1-2] gpu[033]")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines() == [
        "cn[0001-1900] (1900 hosts): [Require cpu]", "gpu[001-064] (64 hosts): [Require rails] [Require storage]",
        "gpu[065-070],io[1-2] (8 hosts): [Require storage]", "login1 (1 host): InfiniBand=off", "0 findings in 1 file"]


def test_hosts_that_a_list_without_padding_misses_are_a_finding(ib, config):
    config.write_text(FLEET.replace("0001-", "1-"))
    result = ib.run("--check-config", "--host=cn[0001-1900]")
    assert result.code == 1 and f"{config}:2: Unmatched=fail gives no-rules on cn[0001-0999]," in result.out
    assert ib.run("--check-config", "--host=other", "--unmatched=pass").code == 0


@pytest.mark.parametrize("item, hosts, missed", [
    ("cn[1-1900]", "cn[0001-2000]", "cn[0001-0999]"), ("cn[001-004]", "cn[0001-0009]", "cn[0001-0004]"),
    ("r[01-02]n[01-10]", "r[1-2]n[01-10]", "r[1-2]n[01-10]"), ("CN7", "cn007", "cn007"),
    ("node0[1-4]", "node[001-004]", "node[001-004]"), ("node1[01-16]", "node[1-200]", None),
    ("gpu[1-4]", "gpu[1-4],gpu[01-16]", None), ("n[ab]", "na", None),
    ("cn[001-100]", "cn[001-200]", None), ("cn01*", "cn[0100-1100]", None), ("cn100", "cn[1,10,1000]", None)])
def test_leading_zeros_are_a_finding_without_unmatched_too(ib, config, item, hosts, missed):
    config.write_text(f"[Require a]\nHost={item}\n")
    assert ib.run("--check-config", "--json", f"--host={hosts}").json()["findings"] == (
        [f"{config}:1: Host= of [Require a] misses {missed} only by leading zeros"] if missed else [])


def test_sections_that_are_for_none_of_the_hosts_are_named(ib, config):
    config.write_text("[Require a]\nProduct=DGX H100\nHost=gpu4\n[Require b]\nHost=gpu1-gpu4\n[Require c]\nHost=gpu*\n")
    result = ib.run("--check-config", "--host=gpu[1-4]", "--product=DGXH100")
    assert result.code == 0 and (f"\nFor none of these hosts: [Require b] at {config}:4 (Host=gpu1-gpu4), "
                                 f"[Require a] at {config}:1 (Product=DGX H100)\n") in result.out


def test_the_product_is_never_that_of_this_machine(ib, tree, config):
    tree.product("DGX H100")
    config.write_text("[Gate]\nUnmatched=fail\n[Require rails]\nProduct=DGX*\nHost=gpu*\n")
    assert sets(ib, "--host=gpu1") == {"gpu1": "no-rules"}
    assert "only under --product" in ib.run("--check-config", "--host=gpu1").out
    assert sets(ib, "--host=gpu1,login1", "--product=DGX H100") == {"gpu1": ["rails"], "login1": "no-rules"}


@pytest.mark.parametrize("hosts", [[], ["--host=gpu01"], ["--host=other"]], ids=["alone", "with hosts", "with others"])
@pytest.mark.parametrize("text, line, finding", [
    ("[Require a]\nHost=gpu*\n[Gate]\nUnmatched=fail\n[Require]\nMinRate=HDR", 4, "can fail no host"),
    ("[Require a]\nHost=gpu*\nPorts=mlx5_0 mlx5_1\nMinPorts=3", 4, "names only 2"),
    ("[Require a]\nHost=gpu*\nWhen=boot\nPorts=ib1", 4, "ib1 looks like a network interface"),
    ("[Require a]\nProduct=other\nPorts=ib1", 3, "ib1 looks like a network interface"),
    ("[Require a]\nHost=gpu*\nMinPorts=8\nHost=cn*\nMinPorts=1", 5, "MinPorts= is set twice"),
    ("[Gate]\nIgnore=ib[12]", 2, "looks like a network interface"),
    ("\n[Require a]\nHost=other[001-O64]", 2, "mistyped host list"),
    ("[Gate]\nTimeout=10\n[Gate]\nHost=gpu*\nSettle=10", 5, "not shorter than Timeout="),
    ("[Gate]\nInfiniBand=off\n[Require a]\nHost=gpu*\nMinPorts=8", 2, "InfiniBand=off"),
])
def test_findings_have_their_file_and_line(ib, config, hosts, text, line, finding):
    config.write_text(text + "\n")
    result = ib.run("--check-config", "--json", *hosts)
    [found] = result.json()["findings"]
    assert result.code == 1 and found.startswith(f"{config}:{line}: ") and finding in found


def test_unmatched_without_any_group_is_a_finding(ib, config):
    config.write_text("[Gate]\nUnmatched=fail\n")
    assert ib.run("--check-config").out.startswith(f"{config}:2: Unmatched=fail fails every host")


def test_a_glob_that_slurm_reads_as_one_of_the_hosts(ib, config):
    config.write_text("[Require a]\nHost=node[12] r[12]n1\n")
    assert "so it misses r12n1" in ib.run("--check-config", "--host=r12n1").out
    assert "so it misses node12" in ib.run("--check-config", "--host=node[1-20]").out
    assert ib.run("--check-config", "--host=node[1-9]").code == 0


def test_sections_for_different_hosts_are_not_held_against_each_other(ib, config):
    config.write_text("[Require a]\nHost=a*\nPorts=ibp24s0\nMinRate=HDR\n[Require a]\nProduct=B\nMinPorts=8\n"
                      "[Require]\nMinRate=HDR\n[Gate]\nHost=login*\nInfiniBand=off\n")
    assert ib.run("--check-config").out == "0 findings in 1 file\n"


@pytest.mark.parametrize("text", [
    "[Require a]\nHost=gpu*\nPorts=mlx5_0\n[Require a]\nHost=gpu[01-08]\nPorts=mlx5_1\nMinPorts=2",
    "[Require a]\nProduct=A\nPorts=mlx5_0\n[Require a]\nProduct=A\nHost=gpu01\nPorts=mlx5_1\nMinPorts=2",
    "[Gate]\nHost=gpu*\nTimeout=1h\n[Gate]\nHost=gpu01\nSettle=10min",
    "[Gate]\nInfiniBand=off\n[Gate]\nHost=gpu*\nInfiniBand=required\n[Require a]\nHost=gpu*"])
@pytest.mark.parametrize("hosts", [[], ["--host=cn1,gpu[01-16]"], ["--host=gpu[09-16]"], ["--host=cn1", "--product=B"]])
def test_layers_are_judged_as_the_hosts_merge_them(ib, config, text, hosts):
    config.write_text(text + "\n")
    assert ib.run("--check-config", "--json", *hosts).json()["findings"] == []


def test_no_port_is_read_and_a_rescue_boot_hides_no_file(sandbox, tree, opens):
    tree.add("ibrail0", ACTIVE)
    state = opens(tree.port("ibrail0") / "state")
    sandbox.write("/etc/ib-ready.conf", "[Require]\nMinRate=HDR\n")
    assert sandbox.cli().run("--check-config", env={"SYSTEMD_PROC_CMDLINE": "ib_ready.typo=1"}).code == 0
    assert state.count() == 0
    sandbox.write("/etc/ib-ready.conf.d/a.conf", "[Gate]\nTimeuot=1\n")
    result = sandbox.cli(sysfs=False).run("--check-config", env={"SYSTEMD_PROC_CMDLINE": "ib_ready.infiniband=off"})
    assert result.code == 2 and "a.conf:2: " in result.err


@pytest.mark.parametrize("hosts, error", [
    ("n[1-100001]", "at most 100000"), ("n[0-18446744073709551615][1-9]", "at most 100000"),
    pytest.param("a[1-60000],b[1-60000]", "at most 100000", marks=pytest.mark.no_sanitizer),
    ("gpu*", "without wildcards"), ("n[9-1]", "rising"),
    ("n[1-", "host list"), ("", "host list"), (".site", "host list")])
def test_a_bad_list_is_refused_at_once(ib, hosts, error):
    result = ib.run("--check-config", f"--host={hosts}")
    assert (result.code, result.out) == (2, "") and error in result.err and result.seconds < 2


@pytest.mark.no_sanitizer
def test_a_list_may_repeat_hosts_as_sinfo_does(ib):
    assert sets(ib, "--host=" + "n[1-60000]\n" * 2 + "n7") == {"n[1-60000]": []}


@pytest.mark.no_qemu("its bound on time is for native code")
@pytest.mark.no_sanitizer
def test_100000_hosts_with_a_section_for_each_rack(ib, config):
    racks = [f"[Require rails]\nHost={f'r{n}n*' if n % 2 else f'r{n}n[001-100]'}\nMinPorts=8\n" for n in range(1, 1000)]
    config.write_text("[Gate]\nUnmatched=fail\n" + "".join(racks))
    result = ib.run("--check-config", "--host=r[1-1000]n[001-100]")
    assert result.out.startswith("r[1-999]n[001-100] (99900 hosts): [Require rails]\nr1000n[001-100] (100 hosts): no-")
    assert result.seconds < 5


@pytest.mark.parametrize("seed", range(3))
def test_each_host_is_in_the_set_that_its_own_settings_put_it_in(ib, config, seed):
    dice = random.Random(seed)
    names = {f"{dice.choice(['a', 'b', 'r1n', 'r02n'])}{dice.randrange(13):0{dice.randint(1, 3)}}" for _ in range(25)}
    items = ["a*", "*1", "a[1-10]", "b[01-12]", "b?", "r[1,02]n[0-10]", "a[000-999]", "R1N[1-5]", *sorted(names)[:3]]
    config.write_text("".join(f"[Require g{n}]\nHost={' '.join(dice.sample(items, 2))}\n" for n in range(4)))
    own = {name: [key[8:] for key in ib.settings(f"--host={name}") if key.startswith("Require ")] for name in names}
    folded = sets(ib, "--host=" + ",".join(names))
    assert sorted(folded.values()) == [list(groups) for groups in sorted(set(map(tuple, own.values())))]
    for hosts, groups in folded.items():
        members = [name for name in names if own[name] == groups]
        # A list has just these members if it has as many, and gains none from them.
        for union in [hosts], [hosts, *members]:
            [one] = ib.run("--check-config", "--json", "--host=" + ",".join(union)).json()["sets"]
            assert one["count"] == len(members)
