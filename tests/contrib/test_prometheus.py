import json
import re
import subprocess
from pathlib import Path

import pytest

from support.process import run
from support.sysfs import ACTIVE, INIT


def promtool(*words, stdin=""):
    result = subprocess.run(["promtool", *words], input=stdin, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_alerts_fire_when_they_should():
    promtool("test", "rules", Path(__file__).with_name("alerts.yml"))


def test_of_a_fleets_rates_only_that_of_the_bad_cable_is_an_alert(contrib, tmp_path):
    def series(node, device, gbps, board="X", state=4, counted=True):
        labels = f'instance="{node}", device="{device}"'
        values = {f'node_infiniband_info{{{labels}, board_id="{board}"}}': 1,
                  f'node_infiniband_state_id{{{labels}, port="1"}}': state,
                  f'node_infiniband_rate_bytes_per_second{{{labels}, port="1"}}': gbps * 125_000_000,
                  **({f'ib_ready_port_ready{{{labels}, port="1"}}': 1} if counted else {})}
        return [{"series": name, "values": f"{value}x20"} for name, value in values.items()]

    ports = [(node, f"rail{n}", 200 if (node, n) == ("b", 1) else 400) for node in "abc" for n in range(4)]
    ports += [(node, "storage", 200) for node in "abc"]
    ports += [("old1", "rail0", 100, "Y"), ("old2", "rail0", 50, "Y")]
    ports += [("a", "uncabled", 10, "X", 1), ("a", "ethernet", 100, "X", 4, False)]
    alert = {"exp_labels": {"instance": "b", "device": "rail1", "port": "1", "board_id": "X", "severity": "info"},
             "exp_annotations": {"summary": "rail1:1 of b runs at 200Gb/s",
                                 "description": "Most ports of board X run at another rate. "
                                                "Unless that is meant, check the cable."}}
    test = {"interval": "1m", "input_series": [one for port in ports for one in series(*port)],
            "alert_rule_test": [{"alertname": "InfiniBandRateDiffers", "eval_time": "17m", "exp_alerts": [alert]}]}
    path = tmp_path / "rates.yml"
    path.write_text(json.dumps({"rule_files": [str(contrib / "ib-ready.rules.yml")], "tests": [test]}))
    promtool("test", "rules", path)


@pytest.mark.parametrize("ports", [[], [ACTIVE, ACTIVE], [ACTIVE, INIT]], ids=["none", "ready", "not-ready"])
def test_promtool_accepts_the_metrics(binary, tree, flags, ports):
    tree.rails(*ports)
    metrics = run([binary, "--check", "--format=prometheus", *flags, *(["--min-ports=all"] if ports else [])]).out
    assert "ib_ready_verdict" in metrics
    promtool("check", "metrics", stdin=metrics)


def test_the_alerts_and_the_manual_name_the_real_metrics(binary, tree, flags, contrib):
    def names(text):
        return set(re.findall(r"\bib_ready_\w+", text))

    tree.rails(INIT)
    # Only a real boot gives the last one.
    real = names(run([binary, "--check", "--format=prometheus", *flags]).out) | {"ib_ready_boot_wait_seconds"}
    assert names((contrib / "ib-ready.rules.yml").read_text()) <= real
    assert names((contrib.parent / "docs/integrations.md").read_text()) == real
