"""--health and the monitor go on by the settings that were last good."""
import json

import pytest

from support.metrics import samples
from support.sysfs import ACTIVE, POLLING
from support.waiting import until

MAIN, TYPO = "/etc/ib-ready.conf", "/etc/ib-ready.conf.d/typo.conf"
BOTH = "[Require]\nMinPorts=2\n"


@pytest.fixture
def root(sandbox, tree):
    tree.add("ibrail0", ACTIVE)
    tree.add("ibrail1", ACTIVE)
    return sandbox.cli()


def health(cli, *flags, **env):
    result = cli.run("--check", "--health", *flags, env=env)
    return result.code, result.out.partition(":")[0]


@pytest.mark.parametrize("first_run", ["--timeout=0", "--check"])
@pytest.mark.parametrize("typo", ["[Require x]\nHost=other\nMinRat=1\n",
                                  "[Gate]\nMKeyFile=/none\n[Require]\nLiveSM=yes\n"], ids=["key", "mkey"])
def test_the_last_good_rules_fail_a_node_but_pass_none(root, sandbox, tree, first_run, typo):
    sandbox.write(MAIN, BOTH + "Ports=ibrail0 \\")
    sandbox.write("/etc/ib-ready.conf.d/more.conf", "\ufeff[Require]\r\nPorts=ibrail1")
    assert root.run(first_run).code == 0
    sandbox.write(TYPO, typo)
    assert health(root) == (2, "ready")
    tree.set("ibrail1", POLLING)
    assert health(root) == (1, "no-link") and "last valid settings" in root.run("--check", "--health").err
    assert root.run("--check").code == 2
    sandbox.path(TYPO).unlink()
    tree.set("ibrail1", ACTIVE)
    assert health(root) == (0, "ready")


def test_a_mode_that_needs_no_key_does_not_keep_a_bad_key_file(root, sandbox, tree):
    sandbox.write(MAIN, BOTH)
    root.run("--check")
    sandbox.write(TYPO, "[Gate]\nMKeyFile=/none\n[Require sm]\nWhen=check\nLiveSM=yes\n")
    assert root.run("--timeout=0").code == 0
    tree.set("ibrail1", POLLING)
    assert health(root) == (1, "no-link")


@pytest.mark.parametrize("text, words", [("typo", ""), ("", "ib_ready.typo=1")], ids=["file", "kernel"])
def test_without_good_ones_the_defaults_hold(root, sandbox, tree, text, words):
    sandbox.write(MAIN, BOTH + text)
    tree.set("ibrail1", POLLING)
    assert health(root, SYSTEMD_PROC_CMDLINE=words) == (2, "ready")
    assert health(root, "--min-ports=2", SYSTEMD_PROC_CMDLINE=words) == (1, "no-link")
    tree.set("ibrail0", POLLING)
    assert health(root, SYSTEMD_PROC_CMDLINE=words) == (1, "no-link")


def test_each_named_file_has_its_own_and_a_trial_leaves_none(root, sandbox, tree):
    sandbox.write("/etc/site.conf", BOTH)
    root.run("--check", "--config=/etc/site.conf")
    assert not list(sandbox.path("/run/ib-ready").glob("settings*"))
    assert health(root, "--config=/etc/site.conf") == (0, "ready")
    for name in "/etc/site.conf", MAIN:
        sandbox.write(name, "typo")
    tree.set("ibrail1", POLLING)
    root.run("--forget")
    assert [health(root, "--config=/etc/site.conf"), health(root)] == [(1, "no-link"), (2, "ready")]
    assert {path.stat().st_mode & 0o777 for path in sandbox.path("/run/ib-ready").glob("settings*")} == {0o600}


def test_the_monitor_starts_on_them_and_follows_edits(root, sandbox, tree, notify):
    def settings_ok():
        path = sandbox.path("/run/ib.prom")
        return path.exists() and samples(path.read_text())["ib_ready_settings_ok"]

    sandbox.write(MAIN, BOTH + "[Gate]\nTextfile=/run/ib.prom\n")
    root.run("--check")
    assert settings_ok() == 1
    sandbox.write(TYPO, "typo")
    tree.set("ibrail1", POLLING)
    monitor = root.start("--monitor", "--interval=20ms", "--json", env=notify.env)
    assert notify.await_status("no-link: ").endswith("; the settings are invalid")
    assert "typo.conf:1: " in json.loads(monitor.out)["settings_error"]
    until(lambda: settings_ok() == 0)
    sandbox.write(TYPO, "[Require]\nMinPorts=1\n")
    notify.await_status("ready: 1/1")
    until(lambda: settings_ok() == 1)
    assert monitor.err.count("typo.conf:1: ") == 1
