"""Hosts with more devices than descriptors."""
import pytest

from support.cli import Cli, first_word
from support.sysfs import ACTIVE, INIT, Tree


@pytest.fixture(scope="module")
def large_tree(tmp_path_factory):
    tree = Tree(tmp_path_factory.mktemp("large") / "sys")
    tree.rails(*[ACTIVE] * 256)
    return tree


@pytest.fixture
def limited(binary, config, closing):
    def cli(tree, limit=32):
        return closing(Cli(["prlimit", f"--nofile={limit}", binary, tree.flag, f"--config={config}"]))
    return cli


@pytest.mark.parametrize("mode", [[], ["--check"], ["--status"]])
def test_256_devices(large_tree, limited, mode):
    result = limited(large_tree).run(*mode, "--min-ports=all", "--timeout=25s")
    assert (result.code, result.out.splitlines()[-1]) == (0, "ready: 256/256 ports")


def test_monitor_follows_the_last_of_256_devices(tree, limited, notify):
    tree.rails(*[ACTIVE] * 256)
    limited(tree).start("--monitor", "--interval=50ms", "--min-ports=all", env=notify.env)
    notify.await_status("ready: 256/256")
    tree.set("mlx5_255", INIT)
    assert notify.await_status("(255/256 ports ready)").startswith("no-sm: mlx5_255:1")


@pytest.mark.parametrize("wanted, reason", [("all", "stalled"), ("1", "no-resources")])
def test_ports_behind_more_stuck_ones_than_there_are_workers_are_not_blamed(tree, limited, notify, wanted, reason):
    tree.rails(*[ACTIVE] * 40)
    for rail in range(40):
        tree.stall(f"mlx5_{rail}")
    result = limited(tree).run("--timeout=2s", f"--min-ports={wanted}", env=notify.env)
    assert first_word(result.out.strip(), result.code) == reason and not notify.ready()


@pytest.mark.parametrize("limit", range(4, 16))
@pytest.mark.parametrize("port, truth", [(ACTIVE, "ready"), (INIT, "no-sm")])
def test_lack_of_descriptors_is_no_pass_and_no_crash(tree, limited, notify, no_leak_check, limit, port, truth):
    tree.rails(port)
    ib = limited(tree, limit)
    assert ib.outcome() in (truth, "no-resources")
    assert (ib.check()["reason"] or "ready") in (truth, "no-resources")
    result = ib.run("--timeout=0", env=notify.env)
    assert first_word(result.out.strip(), result.code) in (truth, "no-resources")
    assert notify.ready() == (result.code == 0)
