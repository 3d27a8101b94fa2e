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
