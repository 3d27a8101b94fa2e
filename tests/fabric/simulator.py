"""ibsim, and OpenSM on its nodes."""
import functools
import os
import re
import signal
import subprocess
import uuid
from contextlib import ExitStack
from pathlib import Path

from fabric.topology import Cable, is_switch, net_file
from support.process import Process, Result, run
from support.waiting import until

# The administrator's tools are not on every user's path.
PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
PORT_FILES = ["state", "phys_state", "lid", "sm_lid", "sm_sl", "rate", "cap_mask", "gids/0"]


@functools.cache
def preload() -> str:
    found = [path for pattern in ("lib/*/", "lib/", "lib64/")
             for path in Path("/usr").glob(pattern + "umad2sim/libumad2sim.so")]
    assert found, "libumad2sim.so is missing: install ibsim-utils"
    return str(found[0])


def client_environment(socket_name: str, node: str) -> dict[str, str]:
    return {"PATH": PATH, "LD_PRELOAD": preload(), "IBSIM_SOCKNAME": socket_name, "SIM_HOST": node,
            "IBSIM_SERVER_NAME": ""}


class Simulator(ExitStack):
    def __init__(self, folder: Path, cables: list[Cable]) -> None:
        super().__init__()
        self.folder = folder
        self.socket_name = f"ibsim-{uuid.uuid4().hex[:16]}"
        self._cables = cables
        self._managers: dict[str, Process] = {}
        self._logs: dict[str, Path] = {}

    def __enter__(self) -> "Simulator":
        (self.folder / "fabric.net").write_text(net_file(self._cables))
        nodes = {node for cable in self._cables for node in (cable.node, cable.peer)}
        switches = sum(map(is_switch, nodes))
        sizes = [f"-N{len(nodes) + 1}", f"-S{switches + 1}", f"-P{2 * len(self._cables) + 10 * len(nodes)}"]
        reader, self._console = os.pipe()
        self.callback(os.close, self._console)
        self._ibsim = self.enter_context(Process(["ibsim", "-s", *sizes, "fabric.net"],
                                                 {"PATH": PATH, "IBSIM_SOCKNAME": self.socket_name},
                                                 cwd=self.folder, stdin=reader))
        os.close(reader)
        # The console is served only once the sockets are open.
        self.command("Verbose")
        return self

    def command(self, line: str) -> str:
        """Types a line into ibsim's console, and returns the answer."""
        mark = f"#{uuid.uuid4().hex}"
        start = len(self._ibsim.out)
        os.write(self._console, f"{line}\n{mark}\n".encode())
        until(lambda: mark in self._ibsim.out, lambda: self._ibsim.err)
        return self._ibsim.out[start:]

    def tool(self, *command: str, node: str = "node1") -> Result:
        return run(command, client_environment(self.socket_name, node), cwd=self.folder)

    def port_files(self, node: str) -> dict[str, str]:
        """The present state of a host's port, as sysfs would show it."""
        script = 'for file; do read -r line </sys/class/infiniband/ibsim0/ports/1/$file; echo "$line"; done'
        result = self.tool("bash", "-c", script, "bash", *PORT_FILES, node=node)
        return dict(zip(PORT_FILES, result.out.splitlines(), strict=True))

    def lid(self, node: str) -> int:
        return int(self.port_files(node)["lid"], 16)

    def port_guid(self, node: str) -> str:
        return "0x" + "".join(self.port_files(node)["gids/0"].split(":")[4:])

    def start_sm(self, node: str = "sm1", state: str = "MASTER", **options: object) -> None:
        """Returns once OpenSM is in `state`, and if that is MASTER, once it serves."""
        folder = self.folder / f"opensm-{uuid.uuid4().hex[:8]}"
        folder.mkdir()
        options = {"log_file": folder / "log", "force_log_flush": "TRUE", "sweep_interval": 0,
                   "partition_config_file": folder / "none", **options}
        (folder / "conf").write_text("".join(f"{key} {value}\n" for key, value in options.items()))
        environment = {**client_environment(self.socket_name, node), "OSM_TMP_DIR": ".", "OSM_CACHE_DIR": "."}
        self._managers[node] = self.enter_context(
            Process(["opensm", "-F", "conf"], environment, cwd=folder, stdout=subprocess.DEVNULL))
        self._logs[node] = folder / "log"
        if state == "MASTER":
            self.await_master(node)
        else:
            self._await_log(node, f"Entering {state}")

    def await_master(self, node: str) -> None:
        self._await_log(node, "SUBNET UP")
        until(lambda: self.tool("saquery", "-c", "-t", "200").code == 0, lambda: "the SA does not serve")

    def kill_sm(self, node: str = "sm1") -> None:
        manager = self._managers.pop(node)
        # ibsim never times out a packet that it has delivered, so a standby would wait for ever on a poll that
        # dies with the master. The master's answer to sminfo shows that it has answered the earlier polls.
        for standby in self._managers.values():
            standby.signal(signal.SIGSTOP)
            self.tool("sminfo")
        # ibsim hangs on a packet for a client that has died, so it is told first.
        manager.signal(signal.SIGSTOP)
        (client,) = re.findall(rf"Client (\d+): pid {manager.pid} ", self.command("Attached"))
        self.command(f"X {client}")
        manager.signal(signal.SIGKILL)
        for standby in self._managers.values():
            standby.signal(signal.SIGCONT)

    def _await_log(self, node: str, text: str) -> None:
        def log() -> str:
            return self._logs[node].read_text(errors="replace") if self._logs[node].exists() else ""
        until(lambda: text in log(), log)
