"""A read that is made only for display cannot change the verdict, even if it never returns."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, INIT


@pytest.fixture(autouse=True, params=[("rate", 2), ("counters/symbol_error", 2), ("state", 1)],
                ids=["rate", "counter", "Ethernet port"])
def mixed_card(request, tree):
    tree.add("mlx4_0", ETHERNET, {**ACTIVE, "counters/symbol_error": "0"}, driver="mlx4_core")
    tree.stall("mlx4_0", *request.param)


@pytest.mark.parametrize("port, code", [(ACTIVE, 0), (INIT, 1)], ids=["ready", "no-sm"])
def test_every_format_gives_the_line_of_the_plain_check(ib, tree, port, code):
    tree.set("mlx4_0", {"state": port["state"]}, 2)
    plain = ib.run("--check")
    assert plain.code == code and "stalled" not in plain.out
    modes = ["--check --json", "--status", "--status --json", "--timeout=0 --json", "--timeout=4s --json"]
    for mode, process in [(mode, ib.start(*mode.split())) for mode in modes]:
        result = process.finish()
        assert result.code == code and plain.out.strip() in result.out, mode


@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["text", "json"])
def test_monitor_follows_the_port(tree, monitor, notify, flags):
    monitor(*flags)
    notify.await_status("ready: 1/1")
    tree.set("mlx4_0", {"state": INIT["state"]}, 2)
    notify.await_status("no-sm: ")
    assert not any(status.startswith("stalled: ") for status in notify.statuses())
