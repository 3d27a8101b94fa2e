"""The reason that --check --health gives for a drain, and what a diskless host learns from it after a reboot."""
import shutil

import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING

EARLIER_DRAIN, STORED = "/run/ib-ready/earlier-drain", "/var/lib/ib-ready/worked"
SLOW = {**ACTIVE, "rate": "50 Gb/sec (1X HDR)"}
UNPROVEN = "; more ports are required than have worked here"
SEVEN_OF_EIGHT = "no-link: ibrail7:1 has no link to a switch (7/8 ports ready)"


class Diskless:
    def __init__(self, sandbox):
        self.sandbox, self.cli = sandbox, sandbox.cli()

    def health(self, *flags):
        result = self.cli.run("--check", "--health", *flags)
        line = result.out.partition("\n")[0]
        assert (result.code, result.err) == (0 if line.startswith(("ready: ", "no-infiniband: ")) else 1, ""), result
        assert line.isascii() and line.isprintable(), result
        return line

    def configure(self, text):
        self.sandbox.write("/etc/ib-ready.conf", text)

    def boot_with(self, reason):
        self.sandbox.reboot()
        self.sandbox.path(STORED).unlink(missing_ok=True)
        self.sandbox.path(EARLIER_DRAIN).write_bytes(reason if isinstance(reason, bytes) else reason.encode())

    def drain_and_reboot(self):
        """Gives the line that has become the reason."""
        line = self.health()
        assert not line.startswith(("ready: ", "no-infiniband: ")), line
        self.boot_with(f"{line} [ib-ready]\n")
        return line


@pytest.fixture
def host(sandbox):
    return Diskless(sandbox)


@pytest.fixture
def rails(host, tree):
    """Gives the host ports that have worked, and others after them."""
    def add(count, *others):
        tree.rails(*[ACTIVE] * count, *others, stem="ibrail")
        assert host.health() == f"ready: {count}/{count} ports"
    return add


@pytest.fixture
def seven_of_eight(host, tree):
    tree.rails(*[ACTIVE] * 7, POLLING, stem="ibrail")
    host.boot_with(SEVEN_OF_EIGHT + " [ib-ready]\n")


def test_without_a_reason_seven_ports_pass(host, seven_of_eight):
    host.boot_with("")
    assert host.health() == "ready: 7/7 ports"


@pytest.mark.parametrize("around", ["{} [ib-ready]", "{}; was: Not responding [ib-ready] : reboot issued",
                                    "{}; decided while the settings are invalid [ib-ready]"])
def test_seven_of_eight_ports_fail_until_the_eighth_is_back(host, tree, seven_of_eight, around):
    host.boot_with(around.format(SEVEN_OF_EIGHT) + "\n")
    assert host.health() == SEVEN_OF_EIGHT
    assert host.cli.outcome() == "no-link"
    tree.set("ibrail7", ACTIVE)
    assert host.health() == "ready: 8/8 ports"


def test_the_reason_never_delays_a_boot(host, seven_of_eight, notify):
    assert host.cli.run("--timeout=5s", env=notify.env).code == 0


def test_ports_that_never_had_a_cable_are_not_blamed(host, tree, rails):
    rails(3, POLLING, POLLING)
    tree.set("ibrail0", POLLING)
    tree.set("ibrail2", POLLING)
    line = host.drain_and_reboot()
    assert host.health() == line
    tree.set("ibrail0", ACTIVE)
    assert host.health() == "no-link: ibrail2:1 has no link to a switch (2/3 ports ready)"
    tree.set("ibrail2", ACTIVE)
    assert host.health() == "ready: 3/3 ports"


def test_a_cable_that_was_moved_to_a_spare_port_passes(host, tree, rails):
    rails(2, POLLING)
    tree.set("ibrail1", POLLING)
    host.drain_and_reboot()
    tree.set("ibrail2", ACTIVE)
    assert host.health() == "ready: 2/2 ports"


@pytest.mark.parametrize("count", [1, 8])
def test_a_repair_that_renames_the_devices_passes(host, tree, rails, count):
    rails(count)
    tree.set("ibrail0", POLLING)
    host.drain_and_reboot()
    tree.set("ibrail0", ACTIVE)
    for index in range(count):
        tree.rename(f"ibrail{index}", f"ibnew{index}")
    assert [host.health(), host.health()] == [f"ready: {count}/{count} ports"] * 2


@pytest.mark.parametrize("count", [1, 8])
@pytest.mark.parametrize("rate", ["200 Gb/sec (4X HDR)", "2.5 Gb/sec (1X SDR)"])
def test_a_lost_rate_stays_lost(host, tree, count, rate):
    best = {**ACTIVE, "rate": "400 Gb/sec (4X NDR)"}
    tree.rails(*[best] * count, stem="ibrail")
    assert host.health().startswith("ready: ")
    tree.set("ibrail0", {"rate": rate})
    for _ in range(2):
        line = host.drain_and_reboot()
        assert line.startswith("slow-link: ibrail0:1 ") and "below its earlier 400 Gb/s" in line
        assert host.health() == line
    tree.set("ibrail0", best)
    assert host.health().startswith("ready: ")


def test_a_second_port_of_the_reason_does_not_get_the_rate_of_the_first(host, tree):
    fast = {**ACTIVE, "rate": "400 Gb/sec (4X NDR)"}
    tree.rails(fast, ACTIVE, stem="ibrail")
    assert host.health() == "ready: 2/2 ports"
    tree.set("ibrail0", SLOW)
    tree.set("ibrail1", SLOW)
    assert "earlier 400 Gb/s; also not ready: ibrail1:1" in host.drain_and_reboot()
    tree.set("ibrail0", fast)
    tree.set("ibrail1", ACTIVE)
    assert host.health() == "ready: 2/2 ports"


def test_a_lost_verbs_node_stays_lost(host, tree):
    tree.add("ibrail0", ACTIVE)
    verbs = tree.verbs_node("ibrail0")
    assert host.health() == "ready: 1/1 ports"
    shutil.rmtree(verbs)
    line = host.drain_and_reboot()
    assert line.startswith("no-verbs: ") and host.health() == line
    tree.verbs_node("ibrail0")
    assert host.health() == "ready: 1/1 ports"


HARMS = {"no-link": lambda tree: tree.set("ibrail0", POLLING), "no-sm": lambda tree: tree.set("ibrail0", INIT),
         "no-driver": lambda tree: tree.unbind("ibrail0"), "gone": lambda tree: tree.unplug("ibrail0")}


@pytest.mark.parametrize("harm", HARMS)
def test_an_only_adapter_that_has_vanished_is_missed_until_it_is_back(host, tree, rails, harm):
    rails(1)
    HARMS[harm](tree)
    host.drain_and_reboot()
    (tree.root / "bus/pci/devices/0000:10:00.0").unlink(missing_ok=True)
    (tree.root / "class/infiniband/ibrail0").unlink(missing_ok=True)
    for _ in range(2):
        assert host.drain_and_reboot().startswith("no-adapter: ")
    tree.add("ibrail0", ACTIVE, serial=1)
    assert host.health() == "ready: 1/1 ports"


@pytest.mark.parametrize("harm", ["no-link", "gone"])
def test_a_card_that_is_gone_is_missed_until_another_takes_its_place(host, tree, rails, harm):
    rails(8)
    HARMS[harm](tree)
    host.drain_and_reboot()
    if harm != "gone":
        tree.unplug("ibrail0")
    for _ in range(2):
        line = host.drain_and_reboot()
        assert line.startswith("too-few-ports: ibrail0:1 ") and line.endswith("(7/8 ports ready)")
    tree.add("ibspare", ACTIVE)
    assert host.health() == "ready: 8/8 ports"


@pytest.mark.parametrize("is_checked_first", [False, True])
class TestFollowingTheAdvice:
    @pytest.fixture(autouse=True)
    def drained(self, host, seven_of_eight, is_checked_first):
        if is_checked_first:
            assert host.health() == SEVEN_OF_EIGHT

    def test_ignore(self, host):
        host.configure("[Gate]\nIgnore=ibrail7\n")
        assert [host.health(), host.health()] == ["ready: 7/7 ports"] * 2

    def test_ignore_of_a_card_that_was_taken_out(self, host, tree):
        tree.unplug("ibrail7")
        host.configure("[Gate]\nIgnore=ibrail7\n")
        assert [host.health(), host.health()] == ["ready: 7/7 ports"] * 2

    def test_ignore_of_every_port(self, host):
        host.configure("[Gate]\nIgnore=ibrail*\n")
        assert host.health().startswith("no-infiniband: ")

    def test_min_ports(self, host):
        host.configure("[Require]\nMinPorts=7\n")
        assert host.health() == "ready: 7/7 ports"

    def test_infiniband_off(self, host):
        host.configure("[Gate]\nInfiniBand=off\n")
        assert host.health().startswith("no-infiniband: ")

    def test_forget(self, host, sandbox):
        assert host.cli.run("--forget").code == 0
        assert host.health() == "ready: 7/7 ports"
        # The Slurm script would write a missing file again.
        assert sandbox.path(EARLIER_DRAIN).read_text() == ""


def test_ignoring_the_only_port_passes(host, tree, rails):
    rails(1)
    tree.set("ibrail0", POLLING)
    line = host.drain_and_reboot()
    assert host.health() == line
    host.configure("[Gate]\nIgnore=ibrail0\n")
    assert host.health() == "no-infiniband: ibrail0 is ignored"


@pytest.mark.parametrize("others", [[], [POLLING]], ids=["no-such-port", "port-without-cable"])
@pytest.mark.parametrize("count", [1, 7])
def test_a_count_that_only_the_settings_asked_for_goes_with_them(host, rails, count, others):
    rails(count, *others)
    host.configure(f"[Require]\nMinPorts={count + 1}\n")
    for _ in range(2):
        assert host.drain_and_reboot().endswith(f"({count}/{count + 1} ports ready){UNPROVEN}")
    assert UNPROVEN not in host.cli.run("--check").out
    host.configure("")
    assert host.health() == f"ready: {count}/{count} ports"


@pytest.mark.parametrize("header", ["[Require rails]", "[Require]"])
@pytest.mark.parametrize("harm", ["no-link", "gone"])
@pytest.mark.parametrize("new_name", ["ibrail0", "ibrail0b"])
def test_a_card_that_one_group_has_lost_is_not_made_up_for_by_other_ports(host, tree, rails, header, harm, new_name):
    rails(8)
    host.configure(f"{header}\nPorts=ibrail[0-3]*\n")
    HARMS[harm](tree)
    host.drain_and_reboot()
    if harm != "gone":
        tree.unplug("ibrail0")
    assert host.health().startswith("too-few-ports: ibrail0:1 ")
    tree.add(new_name, ACTIVE, address="0000:51:00.0")
    assert host.health() == "ready: 8/4 ports"
    host.configure("")
    assert host.health() == "ready: 8/8 ports"


def test_a_stored_record_and_the_reason_count_a_lost_card_once(host, sandbox, tree, rails):
    rails(8)
    host.configure("[Require rails]\nPorts=ibrail[0-3]*\n")
    tree.unplug("ibrail0")
    line = host.health()
    sandbox.reboot()
    sandbox.path(EARLIER_DRAIN).write_text(line)
    assert host.health() == line and line.endswith("(3/4 ports ready)")


def test_the_address_of_a_lost_card_outlives_the_reboot(host, tree, rails):
    rails(8)
    host.configure("[Require rails]\nPorts=pci:0000:1[0-3]:00.0\n")
    tree.unplug("ibrail0")
    assert host.drain_and_reboot() == host.health()
    host.configure("[Gate]\nIgnore=pci:0000:10:00.0\n")
    assert host.health() == "ready: 7/7 ports"


def test_an_ignored_card_that_gets_the_address_of_a_lost_one_does_not_hide_the_loss(host, tree, rails):
    rails(3)
    tree.unplug("ibrail0")
    host.drain_and_reboot()
    tree.add("ibspare", ACTIVE, address="0000:10:00.0")
    host.configure("[Gate]\nIgnore=ibspare\n")
    assert host.health().startswith("too-few-ports: ibrail0:1 ")


def test_a_lost_card_that_returns_as_ethernet_under_another_name_keeps_the_drain(host, tree, rails):
    rails(8)
    host.configure("[Require rails]\nPorts=pci:0000:1[0-3]:00.0\n")
    tree.unplug("ibrail0")
    host.drain_and_reboot()
    tree.add("roce0", ETHERNET, address="0000:10:00.0")
    assert host.health().startswith("too-few-ports: ")


def test_a_named_port_that_loses_its_driver_is_counted_once(host, tree, rails):
    rails(8)
    host.configure("[Require rails]\nPorts=ibrail*\n")
    tree.set("ibrail0", POLLING)
    host.drain_and_reboot()
    tree.unbind("ibrail0")
    line = host.health()
    assert line.startswith("no-driver: 0000:10:00.0 ") and line.endswith("(7/8 ports ready)")


@pytest.mark.parametrize("typo", ["ibrial2:1", "ibrial*:1", "ibrail[01]* ibrail1b:1"])
def test_a_mistyped_port_does_not_enter_the_record(host, rails, typo):
    rails(4)
    host.configure(f"[Require rails]\nPorts=ibrail0:1 ibrail1:1 {typo}\nMinPorts=3\n")
    assert host.drain_and_reboot() == host.health()
    host.configure("")
    assert host.health() == "ready: 4/4 ports"


def test_a_count_that_has_worked_outlives_the_settings(host, tree, rails):
    host.configure("[Require]\nMinPorts=8\n")
    rails(8)
    tree.set("ibrail7", POLLING)
    assert host.drain_and_reboot() == SEVEN_OF_EIGHT
    host.configure("")
    assert host.health() == SEVEN_OF_EIGHT


def test_a_host_that_never_had_infiniband_passes_once_the_settings_allow_it(host):
    host.configure("[Gate]\nInfiniBand=required\n")
    assert host.drain_and_reboot().startswith("no-adapter: ")
    host.configure("")
    assert host.health().startswith("no-infiniband: ")


def test_the_remark_on_invalid_settings_is_only_on_a_failure(host, tree, rails):
    rails(1)
    host.configure("typo")
    passing = host.cli.run("--check", "--health")
    assert (passing.code, passing.out) == (2, "ready: 1/1 ports\n")
    tree.set("ibrail0", POLLING)
    failing = host.cli.run("--check", "--health")
    assert failing.code == 1 and "(0/1 ports ready); decided while the settings are invalid\nTry: " in failing.out


@pytest.mark.parametrize("junk", [
    "", "\n", "no-link", " ports ready)", "/ ports ready)", "/2 ports ready)", "(0/0 ports ready)",
    "no-link: x (1/-3 ports ready)", f"no-link: x (1/{'9' * 40} ports ready)", "no-link: x (1/\u0668 ports ready)",
    "no-link: \u00e9\u4e16:1 (1/2 ports ready)", b"\xff\x00\xfe: \x80:1 (1/2 ports ready)", "x" * 1_000_000,
    f"no-link: ibrail0:{'9' * 40} (1/2 ports ready)", "no-link: :1 ::: a:0 (1/2 ports ready)",
    "slow-link: ibrail0:1 below its earlier  (1/2 ports ready)",
    f"slow-link: ibrail0:1 below its earlier {'9' * 40} Gb/s (1/2 ports ready)",
    "no-mount: /home is not mounted yet [ib-ready]", "ready: 8/8 ports; Slurm still holds the node [ib-ready]",
], ids=lambda junk: ascii(junk)[1:48])
def test_junk_does_not_fail_a_healthy_host(host, tree, junk):
    tree.rails(ACTIVE, ACTIVE, stem="ibrail")
    host.boot_with(junk)
    assert [host.health(), host.health()] == ["ready: 2/2 ports"] * 2


@pytest.mark.parametrize("junk, wanted", [
    ("no-link: x (1/4000000000 ports ready)", 256), ("no-link: \u00e9\x1b[2J\u4e16:1 (1/3 ports ready)", 3),
    (b"no-link: \xff\x00'\"`:1 (1/3 ports ready)", 3), ("no-link: :0 ../x:255 (1/3 ports ready)", 3),
    (f"no-link: {'x' * 3000}:1 (1/3 ports ready)", 3),
], ids=["huge-count", "non-ascii", "binary", "odd-names", "long-name"])
def test_junk_with_a_count_gives_a_proper_line_that_forget_clears(host, tree, junk, wanted):
    tree.rails(ACTIVE, ACTIVE, stem="ibrail")
    host.boot_with(junk)
    for _ in range(2):
        assert host.cli.check()["message"].endswith(f"(2/{wanted} ports ready)")
    assert host.cli.run("--forget").code == 0
    assert host.health() == "ready: 2/2 ports"
