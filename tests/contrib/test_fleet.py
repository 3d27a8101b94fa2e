"""The recipes in docs/integrations.md for a whole fleet."""
import json
from pathlib import Path

from support.process import run
from support.sysfs import ACTIVE, ETHERNET, INIT, Tree, write

PAGE = Path(__file__).parents[2] / "docs/integrations.md"


def run_on_trees(recipe, binary, folder):
    local = f"-R exec -w 'node[1-4]' {binary} --config=/dev/null --host=%h --sysfs-root={folder}/%h"
    assert "-w 'node[001-512]' ib-ready" in recipe
    return run(["sh", "-c", recipe.replace("-w 'node[001-512]' ib-ready", local)])


def test_nodes_are_grouped_by_cause(binary, tmp_path):
    for node, port in {"node1": ACTIVE, "node2": INIT, "node3": INIT, "node4": ETHERNET}.items():
        Tree(tmp_path / node).rails(port)
    [recipe] = [line for line in PAGE.read_text().splitlines() if "clush" in line and "--check --json" in line]
    result = run_on_trees(recipe, binary, tmp_path)
    groups = [json.loads(line) for line in result.out.splitlines()]
    assert {group["cause"]: sorted(group["hosts"]) for group in groups} == {
        "ready": ["node1"], "no-sm": ["node2", "node3"], "no-infiniband": ["node4"]}


def test_nodes_that_have_drifted_stand_alone(binary, tmp_path):
    """A tree has no MTU, so the VM's rules scenario shows that."""
    slow = {**ACTIVE, "rate": "100 Gb/sec (2X HDR)"}
    for node, (port, firmware) in {"node1": (ACTIVE, "20.2"), "node2": (ACTIVE, "20.2"), "node3": (slow, "20.2"),
                                   "node4": (INIT, "20.1")}.items():
        tree = Tree(tmp_path / node)
        tree.rails(ACTIVE, port, ETHERNET)
        write(tree.device("mlx5_0"), {"fw_ver": "20.2"})
        write(tree.device("mlx5_1"), {"fw_ver": firmware})
    [recipe] = [block[2:] for block in PAGE.read_text().split("```") if "clubak" in block]
    lines = [line.strip() for line in run_on_trees(recipe, binary, tmp_path).out.splitlines() if line.strip("-")]
    assert dict(zip(lines[::2], lines[1::2])) == {
        "node[1-2] (2)": "2 x firmware 20.2, 200 Gb/s, MTU null",
        "node3": "1 x firmware 20.2, 100 Gb/s, MTU null; 1 x firmware 20.2, 200 Gb/s, MTU null",
        "node4": "1 x firmware 20.1, INIT; 1 x firmware 20.2, 200 Gb/s, MTU null"}
