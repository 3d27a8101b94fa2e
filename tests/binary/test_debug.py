"""--debug."""
import pytest

from support.sysfs import ACTIVE, INIT


def causes(process):
    return [line.partition("look: ")[2] for line in process.err.splitlines() if "look: " in line]


@pytest.mark.parametrize("mode", ["--check", "--check --json", "--status", "--timeout=0", "--timeout=10s"])
def test_it_only_adds_to_standard_error(ib, tree, mode):
    tree.rails(ACTIVE)
    plain, debug = ib.run(*mode.split()), ib.run(*mode.split(), "--debug")
    assert (debug.code, debug.out) == (plain.code, plain.out)
    assert causes(debug) and all(causes(debug)) and not causes(plain)


@pytest.mark.parametrize("mode", [[], ["--monitor", "--interval=20ms"]], ids=["wait", "monitor"])
def test_later_looks_have_another_cause_than_the_first(ib, tree, mode):
    tree.rails(INIT)
    process = ib.start(*mode, "--debug")
    process.await_err("look: ", times=3)
    assert len(set(causes(process))) > 1


def test_reading_that_is_not_believed(ib, tree, notify):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0", "lid")
    wait = ib.start("--debug", env=notify.env)
    wait.await_err("mlx5_0 seen")
    tree.rename("mlx5_0", "ibp3s0")
    wait.await_err("renamed")
    with open(tree.port("ibp3s0") / "lid", "w") as pending_read:
        pending_read.write("0x12\n")
    wait.await_err("set aside")
