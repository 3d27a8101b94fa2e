"""Measures single runs of the Slurm script against a real slurmctld, and adds them up for a whole cluster."""
import argparse
import re
import time
from dataclasses import dataclass
from pathlib import Path

from bench.common import heading, row
from slurm.cluster import SAVE_SECONDS, Cluster, Use, run
from support.sysfs import ACTIVE, INIT

SCRIPT = "/usr/share/ib-ready/slurm-health-check"
SERVICE = Path("/usr/libexec/ib-ready/slurm/follow-monitor")
HEALTH_CHECK_INTERVAL = 60
TARGET_CORES = 0.1
IDLE_SECONDS = 10


@dataclass(frozen=True)
class Costs:
    """Of one run each."""
    healthy: Use
    drain: Use
    repeated: Use
    resume: Use
    show_node: Use


def size(count: float) -> str:
    return f"{count / 1e3:.1f} kB" if count < 1e6 else f"{count / 1e6:,.1f} MB"


def measure_idle(cluster: Cluster, what: str) -> Use:
    """The use in one second."""
    before = cluster.use()
    time.sleep(IDLE_SECONDS)
    idle = (cluster.use() - before) * (1 / IDLE_SECONDS)
    row(what, f"{idle.seconds * 1000:.2f} ms in each second")
    if idle.traffic:
        raise SystemExit("slurmctld sends messages of its own, which would be counted as ours")
    return idle


def measure_runs(cluster: Cluster, runs: int) -> Costs:
    heading(f"One run: the mean of {runs} nodes in turn, less the idle use")
    idle = measure_idle(cluster, "idle use, before the runs")

    def mean(what: str, *command: str, drained: int) -> Use:
        start, before = time.monotonic(), cluster.use()
        for number in range(1, runs + 1):
            node = f"node{number}"
            cluster.run_on(node, *(word.format(node=node) for word in command))
        # Saving the state belongs to the cost of a change.
        time.sleep(SAVE_SECONDS)
        use = (cluster.use() - before - idle * (time.monotonic() - start)) * (1 / runs)
        if (found := cluster.count_drained()) != drained:
            raise SystemExit(f"{what}: {found} nodes are drained, and not {drained}")
        row(what, f"{size(use.traffic):>8}, {use.seconds * 1000:5.2f} ms: "
                  f"slurmctld {use.slurmctld * 1000:.2f}, munged {use.munged * 1000:.2f}")
        return use

    healthy = mean("healthy check", SCRIPT, drained=0)
    cluster.set_rails(INIT)
    drain = mean("drain", SCRIPT, drained=runs)
    repeated = mean("repeated check of a drained node", SCRIPT, drained=runs)
    cluster.set_rails(ACTIVE)
    resume = mean("resume", SCRIPT, drained=0)
    show_node = mean("scontrol show node, for comparison", "scontrol", "show", "node", "{node}", drained=0)
    measure_idle(cluster, "idle use, after the runs")
    return Costs(healthy, drain, repeated, resume, show_node)


def checks_a_minute(period: str) -> float:
    """Of one node under ib-ready-slurm.service."""
    setting = re.search(rf"^{period}=(\d+)$", SERVICE.read_text(), re.MULTILINE)
    if not setting:
        raise SystemExit(f"{SERVICE} does not set {period}")
    return 60 / int(setting[1])


def print_sums(costs: Costs, nodes: int) -> None:
    def once(what: str, use: Use) -> None:
        row(what, f"{size(use.traffic * nodes):>8}, {use.seconds * nodes:5.1f} s")

    def each_minute(what: str, use: Use, has_target: bool = False) -> None:
        cores = use.seconds * nodes / 60
        row(what, f"{size(use.traffic * nodes):>8}, {use.seconds * nodes:5.1f} s, {cores:.3f} cores ",
            f"under {TARGET_CORES} cores" if has_target else "", cores < TARGET_CORES)

    healthy, unhealthy = checks_a_minute("healthy_period"), checks_a_minute("unhealthy_period")
    heading(f"All {nodes:,} nodes: computed from the single runs, not measured")
    each_minute("a quiet minute, the service alone", costs.healthy * healthy, has_target=True)
    each_minute(f"the same with HealthCheckInterval={HEALTH_CHECK_INTERVAL}",
                costs.healthy * (healthy + 60 / HEALTH_CHECK_INTERVAL), has_target=True)
    once("the whole fabric fails", costs.drain)
    each_minute("each minute while it is down", costs.repeated * unhealthy)
    once("the fabric returns", costs.resume)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/slurm/bench", description=__doc__)
    parser.add_argument("--layers", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--nodes", type=int, default=10_000, help="nodes in slurm.conf")
    parser.add_argument("--runs", type=int, default=100, help="how many of them run the script")
    options = parser.parse_args()
    if not 1 <= options.runs <= options.nodes <= 64_000:
        parser.error("--runs must be from 1 to --nodes, and --nodes at most 64000")

    cluster = Cluster(options.layers, options.nodes)
    heading(f"{run('sinfo', '--version').strip()} with auth/munge and {options.nodes:,} nodes. "
            "Times are processor times on the controller.")
    print_sums(measure_runs(cluster, options.runs), options.nodes)


if __name__ == "__main__":
    main()
