"""What --check prints: the line and the JSON."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING


@pytest.mark.parametrize("ports, code, line", [
    ([ACTIVE] * 8, 0, "ready: 8/8 ports"),
    ([ACTIVE] * 3 + [INIT] + [ACTIVE] * 4, 1,
     "no-sm: mlx5_3:1 is INIT, no subnet manager has activated it (7/8 ports ready)"),
    ([ETHERNET] * 2, 0, "no-infiniband: mlx5_0, mlx5_1 are Ethernet"),
])
def test_line(ib, tree, ports, code, line):
    tree.rails(*ports)
    result = ib.run("--check", "--min-ports=all")
    assert (result.code, result.out, result.err) == (code, line + "\n", "")


@pytest.mark.parametrize("state", ["2: INIT", "3: ARMED", "4: ACTIVE"])
def test_line_has_no_lids_so_that_hosts_group(ib, tree, state):
    tree.rails({**ACTIVE, "state": state})
    first = ib.run("--check").out
    tree.set("mlx5_0", {"lid": "0x777", "sm_lid": "0x333"})
    assert ib.run("--check").out == first


def test_line_keeps_its_figures_when_many_ports_fail(ib, tree):
    for index in range(40):
        tree.add(f"a_long_name_of_an_adapter_{index}", POLLING)
    assert ib.check("--min-ports=all")["message"].endswith("(0/40 ports ready)")


@pytest.mark.parametrize("name", ["it's", 'a"b', "a\nREADY=1", "a\x1b[31m", "caf\u00e9", "a\udcff", "a`b"])
def test_odd_device_name_stays_plain_text(ib, tree, notify, name):
    tree.add("mlx5_0", INIT)
    tree.rename("mlx5_0", name)
    assert ib.outcome() == "no-sm"
    result = ib.run("--timeout=0", env=notify.env)
    assert result.code == 1 and "\x1b" not in result.err and not notify.ready()


def test_json(ib, tree):
    tree.rails(INIT)
    report = ib.check()
    expected = {"schema": 1, "verdict": "not-ready", "reason": "no-sm", "ready_ports": 0, "wanted_ports": 1,
                "message": ib.run("--check").out.strip(),
                "groups": [{"name": "", "ready_ports": 0, "wanted_ports": 1, "reason": "no-sm"}]}
    port = {"device": "mlx5_0", "port": 1, "link_layer": "InfiniBand", "state": "INIT", "phys_state": "LinkUp",
            "lid": 65535, "sm_lid": 0, "rate_gbps": 200, "counted": True, "ready": False, "reason": "no-sm"}
    assert {key: report[key] for key in expected} == expected
    assert [{key: each[key] for key in port} for each in report["ports"]] == [port]
    assert ib.run("--check", "--format=json").json() == report


@pytest.mark.parametrize("rate, gbps", [("2.5 Gb/sec (1X SDR)", 2.5), ("10 Gb/sec (4X)", 10), (None, None)])
def test_rate_in_json(ib, tree, rate, gbps):
    tree.rails({**ACTIVE, "rate": rate})
    assert ib.check()["ports"][0]["rate_gbps"] == gbps


def test_ports_sort_by_the_value_of_their_numbers(ib, tree):
    tree.add("mlx5_10", ACTIVE)
    tree.add("mlx5_2", *[ACTIVE] * 11)
    assert [(port["device"], port["port"]) for port in ib.check()["ports"]] == [
        *(("mlx5_2", number) for number in range(1, 12)), ("mlx5_10", 1)]


@pytest.mark.parametrize("mode", ["--check", "--status", "--timeout=0"])
@pytest.mark.parametrize("port, code", [(ACTIVE, 0), (INIT, 1)])
def test_quiet_leaves_only_the_exit_status(ib, tree, mode, port, code):
    tree.rails(port)
    result = ib.run(mode, "--quiet")
    assert (result.code, result.out, result.err) == (code, "", "")


@pytest.mark.parametrize("mode", ["--check", "--status", "--counters", "--print-config"])
def test_single_looks_never_notify(ib, tree, notify, mode):
    tree.rails(ACTIVE)
    assert ib.run(mode, env=notify.env).code == 0
    assert notify.lines() == []
