"""A real slurmctld whose nodes have no working slurmd, in the namespaces that tests/slurm/bench has made."""
import os
import select
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from bench.common import gpu_node
from support.sysfs import Files
from support.waiting import until

LAB = Path("/run/lab")
SLURMD_PORT = 6818
# slurmctld saves its state up to 5 s after a change.
SAVE_SECONDS = 6


def run(*words: str | Path) -> str:
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60)
    if result.returncode != 0:
        raise SystemExit(f"{words[0]} ended with status {result.returncode}: {result.stdout}")
    return result.stdout


@dataclass(frozen=True)
class Use:
    """Processor seconds of slurmctld and of its munged, and bytes in both directions with their TCP/IP headers."""
    slurmctld: float
    munged: float
    traffic: float

    @property
    def seconds(self) -> float:
        return self.slurmctld + self.munged

    def __add__(self, other: "Use") -> "Use":
        return Use(self.slurmctld + other.slurmctld, self.munged + other.munged, self.traffic + other.traffic)

    def __mul__(self, factor: float) -> "Use":
        return Use(self.slurmctld * factor, self.munged * factor, self.traffic * factor)

    def __sub__(self, other: "Use") -> "Use":
        return self + other * -1


def processor_seconds(pid: int) -> float:
    """Reads the clock that clock_getcpuclockid(3) names.

    slurmctld starts a thread for each request. schedstat forgets a thread that has ended, and stat has steps of 10 ms.
    """
    return time.clock_gettime(~pid << 3 | 2)


def loopback_bytes() -> int:
    return int(Path("/proc/net/dev").read_text().partition("lo:")[2].split()[0])


def prepare_namespaces(layers: str) -> None:
    """Lays the unpacked programs over /usr, and hides this host's own settings and state."""
    if os.getpid() != 1:
        raise SystemExit("run tests/slurm/bench, which makes the private namespaces")
    for folder in ("/run", "/var/lib"):
        run("mount", "-t", "tmpfs", "-o", "mode=755", "private", folder)
    for folder in ("/var/lib/ib-ready", f"{LAB}/etc", f"{LAB}/work", f"{LAB}/state"):
        os.makedirs(folder)
    run("mount", "-t", "overlay", "-o", f"lowerdir={layers}:/usr", "private", "/usr")
    run("mount", "-t", "overlay", "-o", f"lowerdir=/etc,upperdir={LAB}/etc,workdir={LAB}/work", "private", "/etc")
    run("rm", "-rf", "/etc/slurm", "/etc/ib-ready.conf", "/etc/ib-ready.conf.d")
    os.mkdir("/etc/slurm")
    run("ip", "link", "set", "lo", "up")
    # getaddrinfo gives Slurm no IPv4 answer while 127.0.0.1 is the only address.
    run("ip", "address", "add", "127.0.0.2/8", "dev", "lo")


def start_munged(name: str) -> int:
    daemon = subprocess.Popen(["munged", "--foreground", f"--socket={LAB}/{name}.socket", f"--key-file={LAB}/munge.key",
                               f"--pid-file={LAB}/{name}.pid", f"--seed-file={LAB}/{name}.seed", "--origin=127.0.0.1"],
                              stderr=(LAB / f"{name}.log").open("w"))
    until((LAB / f"{name}.socket").exists, (LAB / f"{name}.log").read_text)
    return daemon.pid


def slurm_conf(nodes: int, munged: str) -> str:
    # Ranges, since every command reads this file. A line for each node would make them slow.
    node_lines = [f"NodeName=node[{first + 1}-{min(first + 250, nodes)}] CPUs=128 State=IDLE "
                  f"NodeAddr=127.1.{first // 250}.[1-{min(250, nodes - first)}]" for first in range(0, nodes, 250)]
    return "\n".join([
        "ClusterName=lab", "SlurmctldHost=controller(127.0.0.1)", "SlurmUser=root", "AuthType=auth/munge",
        f"AuthInfo=socket={LAB}/{munged}.socket", f"StateSaveLocation={LAB}/state", "SelectType=select/cons_tres",
        "ProctrackType=proctrack/pgid", "MpiDefault=none", "MailProg=/bin/true",
        f"SlurmdPort={SLURMD_PORT}", "SlurmdTimeout=0", "MessageTimeout=3600",
        *node_lines, "PartitionName=all Nodes=ALL Default=YES", ""])


class Cluster:
    """Its nodes are node1, node2 and so on. They all have the same eight rails."""

    def __init__(self, layers: str, nodes: int) -> None:
        prepare_namespaces(layers)
        self._tree = gpu_node(LAB / "sys")
        run("mount", "--bind", self._tree.root, "/sys")

        run("mungekey", f"--keyfile={LAB}/munge.key")
        # The nodes have a munged of their own, so that their share is not counted.
        start_munged("nodes")
        Path("/etc/slurm/slurm.conf").write_text(slurm_conf(nodes, "nodes"))
        self._munged = start_munged("controller")
        (LAB / "slurm.conf").write_text(slurm_conf(nodes, "controller"))

        # At its start and after each resume, slurmctld calls every node that has not registered. If those calls were
        # refused, its retries would cost far more than what we measure. So this socket takes them and never answers.
        # The first round of calls then lasts for MessageTimeout=, and no other round starts meanwhile.
        self._silent_slurmds = socket.create_server(("", SLURMD_PORT), backlog=1024)

        socket.sethostname("controller")
        # Debian links the plain name only when the package is installed.
        program = min(Path("/usr/sbin").glob("slurmctld*"))
        log = LAB / "slurmctld.log"
        self._slurmctld = subprocess.Popen([program, "-D", "-f", LAB / "slurm.conf"], stderr=log.open("w")).pid
        until(lambda: b"is UP" in subprocess.run(["scontrol", "ping"], capture_output=True).stdout, log.read_text)
        until(lambda: select.select([self._silent_slurmds], [], [], 0)[0], log.read_text)
        # Lets slurmctld finish that round's requests, and save its state for the first time.
        time.sleep(SAVE_SECONDS)

    def use(self) -> Use:
        """All that was used since the start."""
        return Use(processor_seconds(self._slurmctld), processor_seconds(self._munged), loopback_bytes())

    def set_rails(self, state: Files) -> None:
        for device in (self._tree.root / "class/infiniband").iterdir():
            if (self._tree.port(device.name) / "link_layer").read_text() == "InfiniBand\n":
                self._tree.set(device.name, {"state": state["state"]})

    def run_on(self, node: str, *words: str) -> None:
        """The script must find the node's name from the host name, as it does under ib-ready-slurm.service."""
        socket.sethostname(node)
        run(*words)

    def count_drained(self) -> int:
        return len(run("sinfo", "--noheader", "--Node", "--states=drain", "--format=%N").split())
