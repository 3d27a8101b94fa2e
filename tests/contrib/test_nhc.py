"""The NHC check, under a stand-in for the parts of NHC that it relies on."""
import pytest

from support.sysfs import ACTIVE, INIT

DRIVER = """
set -f
ONLINE_NODE='echo resume'
log() { echo "$*" >&2; }
syslog() { echo "syslog $*" >&2; }
syslog_flush() { :; }
kill_watchdog() { :; }
die() { eval echo drain "'$2'"; exit $((FORKED ? 100 + $1 : $1)); }
source "$1"
if ((FORKED)); then (check_ib_ready "${@:2}"); else check_ib_ready "${@:2}"; fi
status=$?
((status == 0)) || { ((FORKED && status > 100)) && exit; die 1 "returned $status"; }
$ONLINE_NODE
"""


@pytest.fixture(params=["0", "1"], ids=["plain", "forked"])
def nhc(request, node):
    def check(*flags, stand_in=None):
        if stand_in:
            node.replace_program(stand_in)
        return node.run("/bin/bash", "-c", DRIVER, "nhc", node.root / "share/ib_ready.nhc", *flags,
                        FORKED=request.param)
    return check


def test_a_ready_node_passes(nhc, tree):
    tree.rails(ACTIVE)
    result = nhc()
    assert (result.out, result.err) == ("resume\n", "")


def test_a_node_without_infiniband_passes_unless_it_is_required(nhc):
    assert nhc().out == "resume\n"
    assert nhc("--infiniband=required").out.startswith("drain no-adapter: ")


def test_the_reason_is_the_line_and_warnings_go_to_the_log(nhc, tree, tmp_path):
    tree.rails(INIT)
    result = nhc(f"--textfile={tmp_path}/missing/ib-ready.prom")
    assert result.out == "drain no-sm: mlx5_0:1 is INIT, no subnet manager has activated it (0/1 ports ready)\n"
    assert "cannot write the metrics" in result.err


@pytest.mark.parametrize("flag, logged", [("--min-ports=many", "--min-ports=many"), ("--min-mtu=4096", "unsupported")])
def test_without_a_verdict_it_only_logs(nhc, tree, flag, logged):
    tree.rails(ACTIVE)
    result = nhc(flag)
    assert result.out == ""
    assert logged in result.err.partition("syslog ")[2]


def test_a_crash_neither_drains_nor_resumes(nhc):
    assert nhc(stand_in="kill -KILL $$").out == ""


def test_a_quote_in_the_line_cannot_break_the_drain(nhc):
    assert nhc(stand_in="echo \"no-link: it's \\$HOME\"; exit 1").out == "drain no-link: its $HOME\n"


def test_bad_settings_drain_but_do_not_resume(nhc, tree, config):
    config.write_text("typo")
    tree.rails(INIT)
    assert nhc().out.startswith("drain no-sm: ")
    tree.set("mlx5_0", ACTIVE)
    assert nhc().out == ""


def test_a_missing_mount_drains_once_the_link_is_ready(nhc, node, tree):
    node.add_mount("home.mount", "/home")
    node.await_mounts()
    tree.rails(INIT)
    assert nhc().out.startswith("drain no-sm: ")
    tree.set("mlx5_0", ACTIVE)
    assert nhc().out == "drain no-mount: /home is not mounted yet\n"
    node.add_mount("home.mount", "/home", mounted=True)
    assert nhc().out == "resume\n"


def test_a_silent_systemd_neither_drains_nor_resumes(nhc, node, tree):
    tree.rails(ACTIVE)
    node.await_mounts()
    node.trouble("refuse", "systemctl")
    result = nhc()
    assert result.out == ""
    assert "no-mount: systemd does not say" in result.err.partition("syslog ")[2]
