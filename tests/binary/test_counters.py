"""--counters."""
import contextlib
import os

import pytest

from support.sysfs import ACTIVE, POLLING, replace, vpd
from support.waiting import until


def counters(result):
    return {name: each["value"] if each["state"] == "ok" else each["state"]
            for name, each in result.json()["ports"][0]["counters"].items()}


@pytest.mark.parametrize("port", [ACTIVE, POLLING])
def test_totals_of_the_counters_that_can_be_read(ib, tree, port):
    tree.rails({**port, "counters/port_xmit_wait": None, "counters/VL15_dropped": "N/A (no PMA)"})
    tree.count("mlx5_0", symbol_error=3, port_rcv_data=2 ** 40, port_xmit_packets=7)
    assert counters(ib.run("--counters", "--json")) == {
        "symbol_error": 3, "port_rcv_bytes": 2 ** 42, "port_xmit_packets": 7}
    result = ib.run("--counters")
    assert result.code == 0 and ["symbol_error", "3"] in [line.split() for line in result.out.splitlines()]


def test_the_counters_of_the_driver_are_listed_too(ib, tree):
    tree.rails({**ACTIVE, "hw_counters/packet_seq_err": "4", "hw_counters/lifespan": "10",
                "hw_counters/symbol_error": "9", "hw_counters/broken": "N/A"})
    assert counters(ib.run("--counters", "--json")) == {"packet_seq_err": 4, "symbol_error": 9}
    tree.count("mlx5_0", symbol_error=3)
    assert counters(ib.run("--counters", "--json")) == {"packet_seq_err": 4, "symbol_error": 3}


@pytest.mark.parametrize("name, bits", [("symbol_error", 16), ("link_downed", 8), ("local_link_integrity_errors", 4),
                                        ("port_xmit_wait", 32), ("port_rcv_packets", 64)])
def test_maximum_means_saturated(ib, tree, name, bits):
    tree.rails(ACTIVE)
    for value, expected in (2 ** bits - 2, 2 ** bits - 2), (2 ** bits - 1, "saturated"):
        tree.count("mlx5_0", **{name: value})
        assert counters(ib.run("--counters", "--json")) == {name: expected}


def test_change_over_a_window(ib, tree):
    tree.rails(ACTIVE)
    changes = {"symbol_error": (10, 15), "port_xmit_data": (100, 125), "port_rcv_errors": (9, 2),
               "link_downed": (250, 255), "VL15_dropped": (1, 1)}
    # Each counter is a FIFO until its first read, so that it changes within the window however slow the test is.
    (tree.port("mlx5_0") / "counters").mkdir()
    for name in changes:
        tree.stall("mlx5_0", f"counters/{name}")

    def answer_first_reads():
        for name in list(changes):
            with contextlib.suppress(OSError):  # no reader yet
                with open(os.open(tree.port("mlx5_0") / "counters" / name, os.O_WRONLY | os.O_NONBLOCK), "w") as fifo:
                    first, later = changes.pop(name)
                    tree.count("mlx5_0", **{name: later})
                    fifo.write(f"{first}\n")
        return not changes

    process = ib.start("--counters", "--json", "--window=100ms")
    until(answer_first_reads)
    assert counters(process.finish()) == {"symbol_error": 5, "port_xmit_bytes": 100, "port_rcv_errors": "reset",
                                          "link_downed": "saturated", "VL15_dropped": 0}


def test_ports_flag_chooses_and_many_rails_fit_the_screen(ib, tree):
    tree.rails(*[ACTIVE] * 10)
    for rail in range(10):
        tree.count(f"mlx5_{rail}", excessive_buffer_overrun_errors=0, port_rcv_data=2 ** 50)
    assert [port["device"] for port in ib.run("--counters", "--json", "--ports=mlx5_3").json()["ports"]] == ["mlx5_3"]
    assert max(map(len, ib.run("--counters").out.splitlines())) <= 100


def test_device_without_counters_says_so(ib, tree):
    tree.rails(ACTIVE)
    result = ib.run("--counters")
    assert result.code == 0 and "mlx5_0:1 has no counters" in result.out


def test_counters_of_management_functions_are_never_read(ib, tree, monitor, opens):
    tree.add("mlx5_0", ACTIVE, address="0000:05:00.0")
    replace(tree.pci("0000:05:00.0") / "vpd", vpd("SMDL=SW_MNG"))
    tree.add("mlx5_1", ACTIVE)
    for name in "mlx5_0", "mlx5_1":
        tree.count(name, symbol_error=0)
    management, rail = (opens(tree.port(name) / "counters/symbol_error") for name in ("mlx5_0", "mlx5_1"))
    for flags in ["--counters"], ["--counters", "--ports=mlx5_0"], ["--status"], ["--settle=1ms"]:
        ib.run(*flags)
    monitor()
    assert management.count() == 0 < rail.count()


def test_an_answer_that_is_too_large_to_pass_on_does_not_blame_the_adapter(ib, tree):
    tree.rails({**ACTIVE, **{f"hw_counters/{number:0240}": "1" for number in range(2000)}})
    assert "no-resources: " in ib.run("--counters").out
