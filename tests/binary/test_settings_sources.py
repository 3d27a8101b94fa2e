"""Which files, kernel parameters and flags are in force."""
import pytest

from support.sysfs import ACTIVE, INIT

MAIN = "/etc/ib-ready.conf"
VENDOR, RUNTIME, SITE = (f"{root}/ib-ready.conf.d" for root in ("/usr/lib", "/run", "/etc"))


def kernel(words):
    return {"SYSTEMD_PROC_CMDLINE": f"BOOT_IMAGE=/vmlinuz root=/dev/sda1 {words} quiet"}


def ignoring(name):
    return f"[Gate]\nIgnore={name}\n"


def test_drop_ins_follow_the_main_file_in_the_order_of_their_names(sandbox):
    for path, name in [(MAIN, "a"), (f"{SITE}/10.conf", "b"), (f"{VENDOR}/20.conf", "c"), (f"{RUNTIME}/30.conf", "d"),
                       (f"{SITE}/40.conf.rpmsave", "no"), (f"{SITE}/40.conf~", "no"), (f"{SITE}/.40.conf", "no")]:
        sandbox.write(path, ignoring(name))
    assert sandbox.cli().settings()["Gate"]["Ignore"] == "a b c d"


@pytest.mark.parametrize("hidden, winner", [(VENDOR, RUNTIME), (VENDOR, SITE), (RUNTIME, SITE)])
def test_drop_in_hides_one_of_the_same_name(sandbox, hidden, winner):
    sandbox.write(f"{hidden}/a.conf", "not even read")
    sandbox.write(f"{winner}/a.conf", ignoring("winner"))
    assert sandbox.cli().settings()["Gate"]["Ignore"] == "winner"


def test_link_to_dev_null_masks_a_drop_in(sandbox):
    sandbox.write(f"{VENDOR}/a.conf", ignoring("masked"))
    sandbox.path(f"{SITE}/a.conf").symlink_to("/dev/null")
    sandbox.path("/dev/null").symlink_to("/host/dev/null")
    assert sandbox.cli().settings()["Gate"]["Ignore"] == ""


def test_section_does_not_reach_into_the_next_file(sandbox):
    sandbox.write(MAIN, "[Gate]\n")
    sandbox.write(f"{SITE}/a.conf", "Timeout=5\n")
    result = sandbox.cli().run("--check")
    assert result.code == 2 and result.err.startswith(f"{SITE}/a.conf:1: ")


@pytest.mark.parametrize("closed", [f"{SITE}/a.conf", SITE])
def test_settings_that_a_user_may_not_read_are_no_pass(sandbox, closed):
    sandbox.write(f"{SITE}/a.conf", "[Require]\nMinPorts=8\n")
    sandbox.path(closed).chmod(0)
    result = sandbox.cli(privileged=False).run("--check")
    sandbox.path(closed).chmod(0o700)
    assert result.code == 2 and result.err.startswith(closed)


def test_later_source_wins_and_is_named(sandbox):
    sandbox.write(MAIN, "[Gate]\nTimeout=1s\nSettle=1s\n[Monitor]\nInterval=1s\n[Require]\nMinPorts=1\n")
    sandbox.write(f"{VENDOR}/a.conf", "[Gate]\nSettle=2s\n[Monitor]\nInterval=2s\n[Require]\nMinPorts=2\n")
    result = sandbox.cli().run("--print-config", "--min-ports=4",
                               env=kernel("ib_ready.interval=3s ib_ready.min-ports=3"))
    for origin, setting in [(f"{MAIN}:2", "Timeout=1s"), (f"{VENDOR}/a.conf:2", "Settle=2s"),
                            ("kernel command line", "Interval=3s"), ("flag --min-ports", "MinPorts=4")]:
        assert f"# {origin}\n{setting}\n" in result.out


@pytest.mark.parametrize("words, flags, expected", [
    ("ib_ready.ignore=k", [], "k"),
    ("ib_ready.ignore=k,l", [], "k l"),
    ('ib_ready.ignore="k l"', [], "k l"),
    ("ib-ready.ignore=k ib_ready.ignore=l", [], "k l"),
    ("ib_ready.ignore=", [], ""),
    ("ib_ready.ignore=k", ["--ignore=f", "--ignore=g"], "f g"),
    ('other.ib_ready.ignore=k x="a ib_ready.ignore=k"', [], "file"),
])
def test_list_from_the_kernel_or_flags_replaces_the_files(sandbox, words, flags, expected):
    sandbox.write(MAIN, ignoring("file"))
    assert sandbox.cli().settings(*flags, env=kernel(words))["Gate"]["Ignore"].replace(",", " ") == expected


@pytest.mark.parametrize("words, hint", [
    ("ib_ready.timout=5", "ib_ready.timeout"), ("ib_ready.timeout=soon", "soon"), ("ib_ready.timeout", "value"),
    ("ib_ready.config=/etc/other.conf", "ib_ready.config"),
])
def test_mistake_on_the_kernel_command_line(sandbox, words, hint):
    result = sandbox.cli().run("--check", env=kernel(words))
    assert result.code == 2 and result.err.startswith("kernel command line: ") and hint in result.err


@pytest.mark.parametrize("words", ["ib_ready.infiniband=off", "ib_ready.timout=5 ib_ready.infiniband=off"])
def test_kernel_command_line_rescues_a_node_with_bad_settings(sandbox, tree, notify, words):
    tree.add("ibrail0", INIT)
    sandbox.write(MAIN, "broken")
    assert sandbox.cli().run().code == 2
    assert sandbox.cli().run(env={**notify.env, **kernel(words)}).code == 0 and notify.ready()


def test_config_flag_shuts_out_all_but_flags(sandbox):
    sandbox.write(MAIN, "broken")
    sandbox.write(f"{SITE}/a.conf", "broken")
    sandbox.write("/etc/own.conf", ignoring("own"))
    rescue = kernel("ib_ready.infiniband=off")
    gate = sandbox.cli().settings("--config=/etc/own.conf", "--timeout=7s", env=rescue)["Gate"]
    assert (gate["Ignore"], gate["Timeout"], gate["InfiniBand"]) == ("own", "7s", "auto")


@pytest.mark.parametrize("host, product, groups, wait", [
    ("gpu07.cluster.example", "DGX H100", ["Require rails"], "yes"),
    ("ai3", "DGX H100", ["Require rails"], "yes"),
    ("gpu07", "PowerEdge R650", ["Require dell"], "yes"),
    ("cpu1.gpu07", "DGX H100", ["Require"], "yes"),
    ("sm1", "", ["Require"], "no"),
])
def test_one_file_serves_every_kind_of_node(sandbox, tree, host, product, groups, wait):
    sandbox.write(MAIN, "[Require rails]\nMinPorts=8\nHost=gpu[0-9]* ai?\nProduct=DGX H*\n"
                        "[Require dell]\nProduct=PowerEdge *\nMinRate=100\n"
                        "[Gate]\nHost=sm1\nWait=no\n[Gate]\nTimeout=7s\n")
    tree.product(product)
    settings = sandbox.cli(host=host).settings()
    assert [name for name in settings if name.startswith("Require")] == groups
    assert (settings["Gate"]["Wait"], settings["Gate"]["Timeout"]) == (wait, "7s")


def test_section_for_another_product_requires_nothing(ib, tree, config):
    config.write_text("[Require]\nProduct=DGX*\nMinPorts=8\n")
    assert ib.outcome() == "no-infiniband"
    tree.rails(ACTIVE)
    assert ib.outcome() == "ready"
    tree.product("DGX H100")
    assert ib.outcome() == "too-few-ports"
