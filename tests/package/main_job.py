"""main_job.py BINARY [--no-fabric]: an installed ib-ready holds the boot until a subnet manager comes.

With --no-fabric, it must instead refuse to judge a fabric rule.
"""
import os
import sys
import tempfile
from pathlib import Path

from support.notify import NotifySocket
from support.process import Process, run
from support.sysfs import ACTIVE, INIT, Tree


def waits_for_a_subnet_manager(command, tree):
    tree.rails(INIT)
    notify = NotifySocket()
    with Process(command, notify.env, cwd="/") as gate:
        notify.await_status("no-sm: mlx5_0:1")
        assert not notify.ready()
        tree.set("mlx5_0", ACTIVE)
        notify.await_ready()
        assert gate.finish().code == 0


def cannot_judge_the_fabric(command, tree):
    tree.rails(ACTIVE)
    result = run([*command, "--check", "--live-sm=yes"])
    assert (result.code, result.out.split(":")[0]) == (3, "unsupported"), result


if __name__ == "__main__":
    check = cannot_judge_the_fabric if "--no-fabric" in sys.argv else waits_for_a_subnet_manager
    with tempfile.TemporaryDirectory() as folder:
        host = Tree(Path(folder))
        check([sys.argv[1], host.flag, f"--config={os.devnull}"], host)
