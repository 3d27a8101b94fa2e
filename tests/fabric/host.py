"""Runs ib-ready on node1 of a simulated fabric."""
import os
from collections.abc import Mapping
from pathlib import Path

from fabric.packet import NODE_DESCRIPTION, Packet
from fabric.simulator import Simulator, client_environment
from fabric.tap import Tap
from support.process import Command, Process, Result
from support.sysfs import Tree

DEVICE = "ibsim0"
# ASan would refuse to be loaded second.
ASAN_BESIDE_PRELOAD = f"verify_asan_link_order=0:suppressions='{Path(__file__).with_name('asan.supp')}'"


class Host:
    """Local state comes from a tree, since ibsim's own is written once and never changes."""

    def __init__(self, binary: Path, simulator: Simulator, tap: Tap) -> None:
        self.tree = Tree(simulator.folder / "sys")
        self.tree.add(DEVICE, simulator.port_files("node1"))
        self.config = simulator.folder / "ib-ready.conf"
        self.config.touch()
        self.environment = client_environment(tap.socket_name, "node1")
        self.environment["ASAN_OPTIONS"] = f"{os.environ.get('ASAN_OPTIONS', '')}:{ASAN_BESIDE_PRELOAD}"
        self._binary, self._simulator, self._tap = binary, simulator, tap

    def refresh(self) -> None:
        """Brings the tree up to date with the fabric."""
        self.tree.set(DEVICE, self._simulator.port_files("node1"))

    def start(self, *flags: str, env: Mapping[str, str] | None = None, wrapper: Command = ()) -> Process:
        return Process([*wrapper, self._binary, self.tree.flag, f"--config={self.config}", *flags],
                       {**self.environment, **(env or {})}, cwd=self._simulator.folder)

    def run(self, *flags: str, env: Mapping[str, str] | None = None, wrapper: Command = ()) -> Result:
        with self.start(*flags, env=env, wrapper=wrapper) as process:
            return process.finish()

    def check(self, *flags: str) -> tuple[int, str]:
        result = self.run("--check", *flags)
        return result.code, result.out.removesuffix("\n")

    def lose_qp0(self) -> None:
        self.tree.set(DEVICE, {"cap_mask": "0x2651ec48"})

    def rename_neighbor(self, description: bytes) -> None:
        def edit(reply: Packet) -> None:
            if reply.attribute == NODE_DESCRIPTION and reply.route == (1,):
                reply.data[:] = description.ljust(len(reply.data), b"\0")
        self._tap.edit = edit


READY = (0, "ready: 1/1 ports")


def not_ready(reason: str, detail: str, code: int = 1) -> tuple[int, str]:
    return code, f"{reason}: {DEVICE}:1 {detail} (0/1 ports ready)"
