"""Cabling plans, and ibsim's file format for them."""
from collections import defaultdict
from typing import NamedTuple


class Cable(NamedTuple):
    node: str
    port: int
    peer: str
    peer_port: int
    speed: str = "4xSDR"


# In the order of their distance from node1.
SMALL = [
    Cable("node1", 1, "leaf1", 1),
    Cable("leaf1", 2, "node2", 1, "4xHDR"),
    Cable("leaf1", 3, "sm1", 1, "4xQDR"),
    Cable("leaf1", 7, "spine1", 1, "4xEDR"),
    Cable("leaf1", 8, "spine1", 2, "1xDDR"),
    Cable("spine1", 3, "leaf2", 8, "4xFDR"),
    Cable("leaf2", 1, "node3", 1),
    Cable("leaf2", 2, "sm2", 1),
]


def fat_tree(radix: int) -> list[Cable]:
    """Two levels of switches with `radix` ports, and radix² / 2 hosts, of which the last is sm1."""
    half = radix // 2
    hosts = [f"node{number}" for number in range(1, radix * half)] + ["sm1"]
    down = [Cable(host, 1, f"leaf{i // half + 1}", i % half + 1) for i, host in enumerate(hosts)]
    up = [Cable(f"leaf{leaf}", half + spine, f"spine{spine}", leaf)
          for leaf in range(1, radix + 1) for spine in range(1, half + 1)]
    return down + up


def is_switch(node: str) -> bool:
    return node.startswith(("leaf", "spine"))


def net_file(cables: list[Cable]) -> str:
    ports: dict[str, dict[int, str]] = defaultdict(dict)
    for node, port, peer, peer_port, speed in cables:
        ports[node][port] = f'"{peer}"[{peer_port}] # "{peer}" lid 0 {speed}'
        ports[peer][peer_port] = f'"{node}"[{port}] # "{node}" lid 0 {speed}'
    text = ""
    for node, ends in ports.items():
        text += f'Switch {max(8, *ends)} "{node}"\n' if is_switch(node) else f'Hca {max(ends)} "{node}"\n'
        # ibsim wants a host's own LID in front of the peer's.
        comment = "#" if is_switch(node) else "# lid 0 lmc 0"
        text += "".join(f"[{port}] {end.replace('#', comment)}\n" for port, end in sorted(ends.items())) + "\n"
    return text
