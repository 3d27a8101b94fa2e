"""With no settings, a check requires what has worked on this machine, and its advice can be followed."""
import re
import shutil

import pytest

from support.sysfs import ACTIVE, DISABLED, ETHERNET, INIT, POLLING, write

SLOW = {**ACTIVE, "rate": "50 Gb/sec (1X HDR)"}
FORGET = "ib-ready --forget"


@pytest.fixture
def root(sandbox):
    return sandbox.cli()


@pytest.fixture
def healthy(root, tree):
    """Makes ibrail0, ibrail1 and so on, with a counter and a verbs node each, and lets root check them once."""
    def make(*ports):
        tree.rails(*ports, stem="ibrail")
        for index in range(len(ports)):
            tree.count(f"ibrail{index}", link_downed=10)
            tree.verbs_node(f"ibrail{index}")
        assert root.outcome() == "ready"
    return make


def line(cli, *flags):
    return cli.check(*flags)["message"]


# What can happen to ibrail1, by the reason that it gives.
HARMS = {
    "no-link": lambda tree: tree.set("ibrail1", POLLING),
    "disabled": lambda tree: tree.set("ibrail1", DISABLED),
    "no-sm": lambda tree: tree.set("ibrail1", INIT),
    "too-few-ports": lambda tree: tree.unplug("ibrail1"),
    "slow-link": lambda tree: tree.set("ibrail1", SLOW),
    "flapping": lambda tree: tree.count("ibrail1", link_downed=14),
    "no-verbs": lambda tree: shutil.rmtree(tree.verbs_node("ibrail1")),
}


def test_a_lost_rail_fails_until_it_is_back(healthy, root, tree):
    healthy(*[ACTIVE] * 8)
    assert line(root) == "ready: 8/8 ports" and root.run().out == "ready: 8/8 ports\n"
    tree.set("ibrail3", POLLING)
    # The second check shows that the first has not learnt the loss as the new normal.
    assert line(root) == line(root) == "no-link: ibrail3:1 has no link to a switch (7/8 ports ready)"
    tree.set("ibrail3", ACTIVE)
    assert line(root) == "ready: 8/8 ports"


@pytest.mark.parametrize("reason", HARMS)
def test_each_harm_fails_checks_and_never_the_boot(healthy, root, sandbox, tree, reason):
    sandbox.write("/etc/ib-ready.conf", "[Require storage]\nUnits=home.mount\n")
    healthy(ACTIVE, ACTIVE)
    HARMS[reason](tree)
    assert re.fullmatch(rf"{reason}: ibrail1:1 .* \(1/2 ports ready\)", line(root))
    assert root.outcome() == root.run("--status", "--json").json()["reason"] == reason
    assert root.run("--timeout=0").code == 0
    assert root.outcome("--unit=home.mount") == "ready"
    assert root.outcome() == reason, "the wait has not made the host forget"


@pytest.mark.parametrize("reason", ["slow-link", "flapping", "no-verbs"])
def test_a_wait_opens_on_a_last_port_that_a_default_fails(healthy, root, tree, reason):
    healthy(POLLING, ACTIVE)
    HARMS[reason](tree)
    assert root.outcome() == reason
    assert root.run("--timeout=0").out == "ready: 1/1 ports\n"


@pytest.mark.parametrize("reason", HARMS)
def test_the_monitor_notices_each_harm(healthy, root, tree, notify, reason):
    healthy(ACTIVE, ACTIVE)
    root.start("--monitor", "--interval=20ms", env=notify.env)
    notify.await_status("ready: 2/2 ports")
    HARMS[reason](tree)
    notify.await_status(f"{reason}: ibrail1:1")


@pytest.mark.parametrize("reason, setting", [
    ("no-link", "MinPorts=1"), ("too-few-ports", "MinPorts=1"), ("slow-link", "MinRate=50"),
    ("flapping", "MaxFlaps=4/1h"), ("no-verbs", "Verbs=no"), ("no-link", "Ports=ibrail0"),
    ("slow-link", "Ports=ibrail0")])
def test_a_key_that_is_set_replaces_its_default(healthy, root, sandbox, tree, reason, setting):
    healthy(ACTIVE, ACTIVE)
    HARMS[reason](tree)
    assert root.outcome() == reason
    sandbox.write("/etc/ib-ready.conf", f"[Require]\n{setting}\n")
    assert root.outcome() == "ready"


def test_a_key_that_is_set_leaves_the_other_defaults(healthy, root, tree):
    healthy(ACTIVE, ACTIVE)
    HARMS["slow-link"](tree)
    assert root.outcome("--min-ports=2", "--max-flaps=9/1h", "--verbs=no") == "slow-link"


def test_an_ignored_port_is_left_out_but_not_forgotten(healthy, root, tree):
    healthy(ACTIVE, ACTIVE)
    tree.set("ibrail1", POLLING)
    assert line(root, "--ignore=ibrail1") == "ready: 1/1 ports"
    assert root.outcome() == "no-link"


def test_a_fast_rail_does_not_hide_a_slow_one_from_a_rule(root, tree):
    tree.rails(ACTIVE, SLOW, POLLING, stem="ibrail")
    assert line(root, "--min-rate=HDR").startswith("slow-link: ibrail1:1")


def test_the_best_rate_rises_and_belongs_to_one_port(healthy, root, tree):
    healthy(ACTIVE, SLOW)
    assert root.outcome() == "ready"
    tree.set("ibrail1", ACTIVE)
    assert root.outcome() == "ready"
    tree.set("ibrail1", SLOW)
    assert root.outcome() == "slow-link"


def test_three_losses_in_an_hour_pass_and_the_fourth_fails(healthy, root, tree):
    healthy(ACTIVE)
    outcomes = []
    for losses in range(1, 5):
        tree.count("ibrail0", link_downed=10 + losses)
        outcomes.append(root.outcome())
    assert outcomes == ["ready", "ready", "ready", "flapping"]


@pytest.mark.parametrize("files", [{"rate": None}, {"rate": "fast"}, {"rate": "0 Gb/sec (1X SDR)"},
                                   {"counters/link_downed": None}, {"counters/link_downed": "N/A (no PMA)"},
                                   {"counters/link_downed": "255"}], ids=str)
def test_a_default_without_evidence_is_left_out(healthy, root, tree, files):
    healthy(ACTIVE, ACTIVE)
    tree.set("ibrail1", files)
    result = root.run("--check")
    assert (result.code, result.out, result.err) == (0, "ready: 2/2 ports\n", "")


def test_a_verbs_node_that_cannot_be_read_is_not_lost(healthy, root, tree):
    healthy(ACTIVE)
    write(tree.verbs_node("ibrail0"), {"uverbs0/ibdev": None})
    assert root.outcome() == "ready"


@pytest.mark.parametrize("file", ["rate", "counters/link_downed"])
def test_a_read_that_hangs_fails_no_default(healthy, root, tree, file):
    healthy(ACTIVE)
    tree.stall("ibrail0", file)
    assert root.outcome("--timeout=1s") == "ready"


@pytest.mark.parametrize("flags", [[], ["--min-ports=4"]], ids=str)
@pytest.mark.parametrize("unused", [POLLING, DISABLED], ids=["polling", "disabled"])
@pytest.mark.parametrize("reason", ["no-link", "disabled", "too-few-ports"])
def test_the_lost_port_is_named_and_not_one_without_a_cable(healthy, root, tree, flags, unused, reason):
    healthy(unused, ACTIVE, ACTIVE, ACTIVE, ACTIVE, unused)
    HARMS[reason](tree)
    message = line(root, *flags)
    assert message.startswith(f"{reason}: ibrail1:1 ") and message.endswith("(3/4 ports ready)")
    assert "ibrail0" not in message and "ibrail5" not in message


def test_an_adapter_that_lost_its_driver_is_named_and_not_a_port_without_a_cable(healthy, root, tree):
    healthy(POLLING, ACTIVE, ACTIVE)
    tree.unbind("ibrail1")
    assert line(root).startswith("no-driver: 0000:11:00.0 ")


@pytest.mark.parametrize("reason, before", [
    ("no-link", "had 2 ports"), ("disabled", "had 2 ports"), ("no-sm", "had 2 ports"), ("too-few-ports", "had 2 ports"),
    ("slow-link", "200 Gb/s before"), ("no-verbs", "had a verbs device"), ("flapping", "")])
def test_the_advice_tells_what_was_and_forget_accepts_the_change(healthy, root, sandbox, tree, reason, before):
    healthy(ACTIVE, ACTIVE)
    HARMS[reason](tree)
    advice = root.check()["advice"]
    assert before in advice and FORGET in advice
    assert advice in " ".join(root.run("--status").out.split())
    assert root.run("--forget").code == 0
    assert root.outcome() == "ready"
    sandbox.reboot()
    assert root.outcome() == "ready"


def follow(advice, cli, flags):
    """Does what the advice offers in place of a repair, and gives the flags to check with."""
    if FORGET in advice:
        assert cli.run("--forget").code == 0
        return flags
    if count := re.search(r"set MinPorts=(\d+)", advice):
        return [*flags, f"--min-ports={count[1]}"]
    return [*flags, "--ignore=ibrail*"] if "Ignore=" in advice else None


@pytest.mark.parametrize("reboots", [False, True], ids=["same-boot", "next-boot"])
@pytest.mark.parametrize("flags", [[], ["--min-ports=3"], ["--min-ports=all"], ["--ports=ibrail0,ibrail1,ibrail2"],
                                   ["--infiniband=required"]], ids=str)
@pytest.mark.parametrize("fates", ["up up down", "up down gone", "up up gone", "up up ethernet", "up up unbound",
                                   "down down down", "gone gone gone", "down gone gone"])
def test_advice_works_when_it_is_followed(healthy, root, sandbox, tree, fates, flags, reboots):
    healthy(ACTIVE, ACTIVE, ACTIVE)
    if reboots:
        sandbox.reboot()
    befall = {"up": lambda name: None, "down": lambda name: tree.set(name, POLLING), "gone": tree.unplug,
              "ethernet": lambda name: tree.set(name, ETHERNET), "unbound": tree.unbind}
    for index, fate in enumerate(fates.split()):
        befall[fate](f"ibrail{index}")
    report = root.check(*flags)
    assert report["verdict"] == "not-ready"
    mended = follow(report["advice"], root, flags)
    assert flags or mended is not None, "a default always says how to accept the host"
    if mended is not None:
        assert root.check(*mended)["reason"] is None, report["advice"]


def test_ignore_is_not_advised_under_a_fixed_count(healthy, root, tree):
    healthy(*[ACTIVE] * 8)
    tree.set("ibrail3", POLLING)
    advice = root.check("--min-ports=8")["advice"]
    assert "set MinPorts=7" in advice and "Ignore=" not in advice and FORGET not in advice
