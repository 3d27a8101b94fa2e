"""The recipe in docs/integrations.md that groups a fleet by cause."""
import json
from pathlib import Path

from support.process import run
from support.sysfs import ACTIVE, ETHERNET, INIT, Tree

PAGE = Path(__file__).parents[2] / "docs/integrations.md"


def test_nodes_are_grouped_by_cause(binary, tmp_path):
    for node, port in {"node1": ACTIVE, "node2": INIT, "node3": INIT, "node4": ETHERNET}.items():
        Tree(tmp_path / node).rails(port)
    [recipe] = [line for line in PAGE.read_text().splitlines() if "clush" in line and "| jq" in line]
    local = f"-R exec -w 'node[1-4]' {binary} --config=/dev/null --host=%h --sysfs-root={tmp_path}/%h"
    assert "-w 'node[001-512]' ib-ready" in recipe
    result = run(["sh", "-c", recipe.replace("-w 'node[001-512]' ib-ready", local)])
    groups = [json.loads(line) for line in result.out.splitlines()]
    assert {group["cause"]: sorted(group["hosts"]) for group in groups} == {
        "ready": ["node1"], "no-sm": ["node2", "node3"], "no-infiniband": ["node4"]}
