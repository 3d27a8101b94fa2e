"""Groups, selectors and the rules that a tree can show."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, OMNI_PATH_CLASS, POLLING

RAILS_AND_STORAGE = """\
[Require rails]
Ports=mlx5_[0-2]
MinPorts=3
[Require storage]
Ports=mlx5_3 mlx5_4
MinPorts=1
"""


@pytest.mark.parametrize("selectors, ready, wanted, reason", [
    ("mlx5_0", 1, 2, "no-sm"), ("mlx5_0:1", 1, 1, None), ("mlx5_0:2", 0, 1, "no-sm"), ("mlx5_1", 1, 1, None),
    ("mlx5_1*", 1, 2, "no-link"), ("mlx5_?:1", 2, 2, None), ("mlx5_1,mlx5_0:1 mlx5_1:1", 2, 2, None),
    ("pci:0000:1a:00.0", 1, 1, None), ("pci:0000:1A:00.0", 1, 1, None), ("pci:1a:00.0", 1, 1, None),
    ("guid:0x0200000000000101", 1, 1, None), ("guid:0x0200000000000102", 0, 1, "no-sm"),
    ("mlx5_1 mlx5_7", 1, 2, "no-adapter"), ("mlx5_0:3", 0, 1, "no-adapter"), ("mlx5_2", 0, 1, "no-adapter"),
])
def test_selectors(ib, tree, selectors, ready, wanted, reason):
    tree.add("mlx5_0", ACTIVE, INIT)
    tree.add("mlx5_1", ACTIVE, address="0000:1a:00.0")
    tree.add("mlx5_2", ETHERNET)
    tree.add("mlx5_10", POLLING)
    assert ib.check(f"--ports={selectors}")["groups"] == [
        {"name": "", "ready_ports": ready, "wanted_ports": wanted, "reason": reason}]


@pytest.mark.parametrize("flags, without_pending, with_pending", [
    ("", "ready", "ready"),
    ("--min-ports=2", "ready", "ready"),
    ("--min-ports=3", "too-few-ports", "no-driver"),
    ("--min-ports=all", "ready", "no-driver"),
    ("--min-ports=all --ignore=pci:0000:03:00.0", "ready", "ready"),
    ("--ports=mlx5_0,mlx5_1", "ready", "ready"),
    ("--ports=mlx5_0,mlx5_2", "no-adapter", "no-driver"),
    ("--ports=mlx5_*", "ready", "no-driver"),
    ("--ports=mlx5_[0-2]", "ready", "no-driver"),
    ("--ports=mlx5_[01]", "ready", "ready"),
    ("--ports=hfi1_*", "no-adapter", "no-adapter"),
    ("--ports=mlx5_0:2", "no-adapter", "no-adapter"),
    ("--ports=pci:0000:03:00.0", "no-adapter", "no-driver"),
    ("--ports=pci:0000:04:00.0", "no-adapter", "no-adapter"),
])
def test_pending_adapter_matters_only_if_it_could_help(ib, tree, flags, without_pending, with_pending):
    tree.rails(ACTIVE, ACTIVE)
    assert ib.outcome(*flags.split()) == without_pending
    tree.function("0000:03:00.0")
    assert ib.outcome(*flags.split()) == with_pending


@pytest.mark.parametrize("flag, start", [
    ("--min-ports=all", "no-driver: 0000:03:00.0"),
    ("--ports=mlx5_0,mlx5_1", "no-driver: mlx5_1 is missing"),
    ("--ports=pci:0000:10:00.0,pci:0000:04:00.0", "no-adapter: pci:0000:04:00.0 matches no InfiniBand port"),
])
def test_line_names_what_is_awaited(ib, tree, flag, start):
    tree.rails(ACTIVE)
    tree.function("0000:03:00.0")
    assert ib.run("--check", flag).out.startswith(start)


def test_adapter_that_was_given_away_cannot_help(ib, tree):
    tree.rails(ACTIVE)
    tree.function("0000:03:00.0", driver="vfio-pci")
    assert ib.outcome("--min-ports=2") == "too-few-ports"


def test_line_starts_with_the_farthest_port(ib, tree):
    tree.rails(POLLING, INIT, ACTIVE)
    line = ib.run("--check", "--min-ports=3").out
    assert line.startswith("no-link: mlx5_0:1") and "also not ready: mlx5_1:1" in line


def test_shortfall_names_the_missing_ports(ib, tree):
    tree.rails(ACTIVE, INIT, ACTIVE, POLLING)
    line = ib.check("--ports=mlx5_0,mlx5_1,mlx5_2,mlx5_3,mlx5_4")["message"]
    assert [rail for rail in range(5) if f"mlx5_{rail}" in line] == [1, 3, 4]


def test_ignored_port_neither_opens_nor_holds_the_gate(ib, tree):
    tree.rails(ACTIVE, POLLING)
    assert ib.outcome("--ignore=mlx5_0") == "no-link"
    assert ib.outcome("--ignore=mlx5_*") == "no-infiniband"
    report = ib.check("--ignore=mlx5_1", "--min-ports=all")
    assert (report["verdict"], report["ports"][1]["reason"]) == ("ready", "ignored")


@pytest.mark.parametrize("ports, reasons, overall", [
    ([ACTIVE, ACTIVE, ACTIVE, POLLING, ACTIVE], [None, None], "ready"),
    ([ACTIVE, INIT, ACTIVE, ACTIVE, ACTIVE], ["no-sm", None], "no-sm"),
    ([ACTIVE, INIT, ACTIVE, POLLING, POLLING], ["no-sm", "no-link"], "no-link"),
], ids=["spare storage port", "storage is no stand-in for a rail", "farthest group"])
def test_all_groups_must_be_met(ib, tree, config, ports, reasons, overall):
    tree.rails(*ports)
    config.write_text(RAILS_AND_STORAGE)
    report = ib.check()
    assert {group["name"]: group["reason"] for group in report["groups"]} == dict(zip(["rails", "storage"], reasons))
    assert (report["reason"] or "ready", report["wanted_ports"]) == (overall, 4)


def test_line_names_the_group_that_falls_short_when_the_total_does_not(ib, tree, config):
    tree.rails(ACTIVE, POLLING, ACTIVE, ACTIVE, ACTIVE)
    config.write_text(RAILS_AND_STORAGE)
    report = ib.check()
    assert report["message"] == "no-link: mlx5_1:1 has no link to a switch; group rails (2/3 ports ready)"
    assert report["groups"][0]["ready_ports"] == 2


def test_flags_add_the_unnamed_group_and_a_port_must_suit_all_its_groups(ib, tree, config):
    tree.rails(*[ACTIVE] * 5)
    config.write_text(RAILS_AND_STORAGE)
    report = ib.check("--ports=mlx5_0", "--min-rate=400")
    assert [group["reason"] for group in report["groups"]] == ["slow-link", None, None]
    assert [port["ready"] for port in report["ports"]] == [False, True, True, True, True]


@pytest.mark.parametrize("when, wait, check", [("always", 1, 1), ("boot", 1, 0), ("check", 0, 1)])
def test_when(ib, tree, config, when, wait, check):
    tree.rails(ACTIVE)
    config.write_text(f"[Require fast]\nWhen={when}\nMinRate=400\n")
    assert [ib.run(mode).code for mode in ("--timeout=0", "--check", "--status")] == [wait, check, check]


def test_host_whose_only_group_is_for_the_boot_still_needs_a_port(ib, tree, config):
    tree.rails(POLLING)
    config.write_text("[Require fast]\nWhen=boot\nMinRate=400\n")
    assert ib.outcome() == "no-link"


@pytest.mark.parametrize("rate, rule, expected", [
    ("200 Gb/sec (4X HDR)", "200", "ready"), ("200 Gb/sec (4X HDR)", "201", "slow-link"),
    ("200 Gb/sec (4X HDR)", "EDR", "ready"), ("200 Gb/sec (4X HDR)", "NDR", "slow-link"),
    ("100 Gb/sec (2X HDR)", "HDR", "slow-link"), ("800 Gb/sec (4X XDR)", "XDR", "ready"),
    ("56 Gb/sec (4X FDR)", "FDR", "ready"), ("40 Gb/sec (4X FDR10)", "FDR", "slow-link"),
    ("2.5 Gb/sec (1X SDR)", "2.5", "ready"), ("2.5 Gb/sec (1X SDR)", "SDR", "slow-link"), (None, "10", "unreadable"),
])
def test_min_rate(ib, tree, rate, rule, expected):
    tree.rails({**ACTIVE, "rate": rate})
    assert ib.outcome(f"--min-rate={rule}") == expected


@pytest.mark.parametrize("width, speed, expected", [
    ("16", "16.0 GT/s PCIe", "ready"), ("16", "16 GT/s", "ready"), ("8", "16.0 GT/s PCIe", "slow-pcie"),
    ("16", "2.5 GT/s PCIe", "slow-pcie"), ("0", "Unknown", "unsupported"), (None, None, "unreadable"),
])
def test_full_pcie(ib, tree, width, speed, expected):
    tree.add("mlx5_0", ACTIVE, address="0000:03:00.0")
    tree.function("0000:03:00.0", files={"max_link_width": "16", "max_link_speed": "16.0 GT/s PCIe",
                                         "current_link_width": width, "current_link_speed": speed})
    assert (ib.outcome(), ib.outcome("--full-pcie=yes")) == ("ready", expected)


@pytest.mark.parametrize("rule, expected", [
    ("0x8012", "ready"), ("0x0012", "ready"), ("0x7fff", "ready"), ("0x8012,0x7fff", "ready"),
    ("0xffff", "no-pkey"), ("0x13", "no-pkey"), ("0x8012 0x8013", "no-pkey"),
])
def test_pkey(ib, tree, rule, expected):
    tree.rails({**ACTIVE, "pkeys/0": "0x7fff", "pkeys/1": "0x0000", "pkeys/100": "0x8012"})
    assert ib.outcome(f"--pkey={rule}") == expected


@pytest.mark.parametrize("rule, files, expected", [
    ("ib0.8012:carrier", {}, "ready"),
    ("ib0.8012:carrier:mtu=2044", {}, "ready"),
    ("ib0.8012:carrier:mtu=4092", {}, "small-mtu"),
    ("ib0.8012:carrier", {"carrier": "0"}, "no-carrier"),
    ("ib0.8012:carrier", {"carrier": None}, "no-carrier"),
    ("ib0.8012:carrier ib1:carrier", {}, "no-interface"),
    ("ib0.8012", {}, "unsupported"),
])
def test_interface(ib, tree, rule, files, expected):
    tree.rails(ACTIVE)
    tree.interface("ib0.8012", "mlx5_0", **files)
    assert ib.outcome(f"--interface={rule}") == expected


def test_wait_for_a_late_interface(ib, tree, notify):
    tree.rails(ACTIVE)
    wait = ib.start("--interface=ib0:carrier", env=notify.env)
    notify.await_status("no-interface: ")
    tree.interface("ib0", "mlx5_0", carrier="0")
    notify.await_status("no-carrier: ")
    tree.interface("ib0", "mlx5_0")
    assert wait.finish().code == 0


@pytest.mark.parametrize("rule", ["--min-mtu=4096", "--live-sm", "--reach=1", "--neighbor=leaf*"])
def test_rule_that_cannot_be_judged_is_never_a_pass(ib, tree, notify, rule):
    tree.add("opa_test0", ACTIVE, driver="hfi1", pci_class=OMNI_PATH_CLASS)
    assert ib.outcome(rule) == "unsupported"
    assert ib.run(rule, "--timeout=0", env=notify.env).code == 3 and not notify.ready()


@pytest.mark.parametrize("files, flag, start", [
    ({"state": None}, "--min-ports=1", "unreadable: mlx5_0:1 "),
    ({"rate": None}, "--min-rate=1", "unreadable: mlx5_0:1 "),
    ({}, "--min-mtu=256", "unsupported: mlx5_0:1 "), ({}, "--max-flaps=1/1h", "unsupported: mlx5_0:1 "),
    ({}, "--full-pcie", "unsupported: mlx5_0:1 "), ({}, "--interface=ib7", "no-interface: ib7 "),
    ({}, "--ports=mlx5_9", "no-adapter: mlx5_9 ")])
def test_the_device_comes_straight_after_the_reason(ib, tree, files, flag, start):
    tree.rails({**ACTIVE, **files})
    assert ib.run("--check", flag).out.startswith(start)


def test_too_few_ports_are_not_blamed_on_a_wildcard_for_other_hosts(ib, tree):
    tree.rails(ACTIVE)
    assert "1 of 2 ports are present: mlx5_0:1" in ib.check("--ports=mlx5_*,ibp*", "--min-ports=2")["message"]
