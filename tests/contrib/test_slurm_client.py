"""What slurm-health-check asks of Slurm, how it bears a Slurm that fails, and how it finds the node's name."""
import pytest

from contrib.node import DRAIN, NO_SM, UNDRAIN
from support.sysfs import ACTIVE, INIT
from support.waiting import SLACK, until

BY_HAND = {"SLURMD_NODENAME": None, "HOSTNAME": "host3.example.org"}
NAME_ADVICE = "set SLURMD_NODENAME in /etc/sysconfig/slurmd or /etc/default/slurmd"


@pytest.mark.parametrize("port, record, updates, calls", [
    (ACTIVE, ["IDLE"], [], {"20.11": 1, "22.05": 1}),
    (INIT, ["IDLE"], [DRAIN], {"20.11": 2, "22.05": 2}),
    (INIT, ["IDLE+DRAIN", NO_SM], [], {"20.11": 2, "22.05": 1}),
    (ACTIVE, ["IDLE+DRAIN", NO_SM], [UNDRAIN], {"20.11": 5, "22.05": 4}),
], ids=["healthy", "drain", "repeated", "resume"])
def test_the_common_cases_ask_about_this_node_alone(node, tree, each_release, port, record, updates, calls):
    tree.rails(port)
    assert (node.check(*record), node.status) == (updates, 0)
    assert not [call for call in node.calls if call.startswith("scontrol show node")]
    assert all("--nodes=n7" in call.split() for call in node.calls if call.startswith("sinfo"))
    assert len(node.calls) <= calls[each_release], node.calls


@pytest.mark.parametrize("port, record, call", [
    (INIT, ["IDLE"], "sinfo"),
    (INIT, ["IDLE"], "scontrol update"),
    (INIT, ["DOWN+REBOOT_ISSUED", "reboot issued"], "scontrol show node"),
    (ACTIVE, ["IDLE+DRAIN", NO_SM], "scontrol show config"),
    (ACTIVE, ["IDLE+DRAIN", NO_SM], "scontrol update"),
])
class TestACallThatFails:
    def test_a_refusal_is_logged(self, node, tree, port, record, call):
        tree.rails(port)
        node.trouble("refuse", call)
        node.check(*record)
        assert (node.status, node.record[0]) == (3, record[0])
        [line] = node.syslog.splitlines()
        assert "daemon.err" in line and "Unable to contact" in line and "n7 is neither drained nor resumed" in line

    def test_a_hang_ends_the_run_after_one_time_limit(self, node, tree, port, record, call):
        tree.rails(port)
        node.shorten("client.sh", call_limit=1)
        node.trouble("hang", call)
        node.set(*record)
        assert node.run(node.health_check).seconds < 1 + 3 * SLACK
        assert node.status == 3 and node.calls[-1].startswith(call)
        assert f"{call.split()[0]} gave no answer within 1 s; n7 is neither drained nor resumed" in node.syslog


def test_a_call_that_ignores_the_request_to_end_is_killed(node, tree, script):
    tree.rails(INIT)
    node.shorten("client.sh", call_limit=0.3)
    script("node/system/sinfo", "#!/bin/sh\ntrap '' TERM\nexec sleep 40\n")
    assert node.run(node.health_check).code == 3
    assert "sinfo gave no answer within 0.3 s" in node.syslog


def test_slurms_commands_are_found_beside_slurmd(node, tree):
    tree.rails(INIT)
    node.move_slurm_off_the_path()
    assert node.check("IDLE") == [DRAIN]


def test_missing_commands_are_logged_with_the_cure(node, tree):
    tree.rails(INIT)
    node.move_slurm_off_the_path()
    assert node.run("/bin/sh", "-c", '"$0"; exit', node.health_check).code == 3
    assert "sinfo is not in " in node.syslog and "set PATH in /etc/sysconfig/slurmd" in node.syslog


def test_an_administrators_variables_change_nothing(node, tree):
    tree.rails(INIT)
    assert node.check("IDLE", env={"SINFO_PARTITION": "gpu", "SLURM_TIME_FORMAT": "relative"}) == [DRAIN]


def test_a_node_in_a_hidden_partition_is_found(node, tree):
    tree.rails(INIT)
    node.change(partitions=["hidden"])
    assert node.check("IDLE") == [DRAIN]


def set_slurmd(node, **properties):
    with node.world() as world:
        world["units"]["slurmd.service"].update(properties)


def exec_start(options):
    return f"{{ path=/usr/sbin/slurmd ; argv[]=/usr/sbin/slurmd {options} ; ignore_errors=no ; start_time=[n/a] }}"


@pytest.mark.parametrize("aliases, name", [("n7", "n7"), ("host3", "host3"), ("n7 host3", "host3"), ("", "host3")],
                         ids=["NodeHostname", "short-name", "short-name-among-others", "dynamic"])
def test_the_name_comes_from_slurm_conf_or_the_host(node, tree, aliases, name):
    tree.rails(INIT)
    node.change(aliases=aliases, name=name)
    set_slurmd(node, ExecStart=exec_start("-D -s $SLURMD_OPTIONS"))
    assert node.check("IDLE", env=BY_HAND) == [DRAIN]
    assert f"drained {name}: " in node.syslog


@pytest.mark.parametrize("options", ["-N n7", "-Nn7", "-D -s -N n7 -v", "-DN n7", "--conf-server head-N1 -N n7"])
@pytest.mark.parametrize("source", ["ExecStart", "SLURMD_OPTIONS"])
def test_the_name_comes_from_the_options_of_slurmd(node, tree, options, source):
    tree.rails(INIT)
    node.change(aliases="host3")
    set_slurmd(node, ExecStart=exec_start(options if source == "ExecStart" else "-D $SLURMD_OPTIONS"))
    assert node.check("IDLE", env={**BY_HAND, "SLURMD_OPTIONS": options if source != "ExecStart" else None}) == [DRAIN]


def test_the_resolver_is_asked_only_if_slurm_does_not_know_the_short_name(node, tree):
    tree.rails(INIT)
    node.change(aliases="", aliases_of_full_name="n7")
    short = {**BY_HAND, "HOSTNAME": "host3"}
    assert node.check("IDLE", env=short) == [DRAIN] and "drained n7: " in node.syslog
    node.change(name="host3")
    assert node.check("IDLE", env=short) == [DRAIN] and "drained host3: " in node.syslog


def test_a_full_host_name_wins_over_another_node_with_the_short_name(node, tree):
    tree.rails(INIT)
    node.change(aliases="", aliases_of_full_name="n7", name="host3")
    assert node.check("IDLE", env={**BY_HAND, "HOSTNAME": "host3.example"}) == []
    assert "Slurm has no node n7" in node.syslog


def test_a_run_by_hand_takes_the_name_from_the_file_that_the_log_names(node, tree):
    tree.rails(INIT)
    node.change(aliases="")
    (node.root / "etc/slurmd").write_text('# SLURMD_NODENAME=old\nSLURMD_NODENAME="n7"\r\n')
    assert node.check("IDLE", env=BY_HAND) == [DRAIN]


def test_the_options_of_the_running_slurmd_come_first(node, tree):
    tree.rails(INIT)
    node.change(aliases="host3")
    slurmd = node.start("/bin/sh", "-c", "echo $$; sleep 40; exit", "slurmd", "-D", "-N", "n7")
    set_slurmd(node, MainPID=int(until(lambda: slurmd.out)), ExecStart=exec_start("-N other"))
    assert node.check("IDLE", env=BY_HAND) == [DRAIN]


def test_the_name_is_found_without_systemd(node, tree):
    tree.rails(INIT)
    node.trouble("refuse", "systemctl")
    assert node.check("IDLE", env=BY_HAND) == [DRAIN]


@pytest.mark.parametrize("aliases, logged", [("n7 n8", "several nodes on this host (n7 n8)"),
                                             ("", "Slurm has no node host3")])
def test_without_a_name_the_log_says_what_to_set(node, tree, each_release, aliases, logged):
    tree.rails(INIT)
    node.change(aliases=aliases)
    assert (node.check("IDLE", env=BY_HAND), node.status) == ([], 3)
    assert logged in node.syslog and NAME_ADVICE in node.syslog
    assert node.check("IDLE", env={**BY_HAND, "SLURMD_NODENAME": "n7"}) == [DRAIN]
