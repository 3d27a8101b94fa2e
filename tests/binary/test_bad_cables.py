"""MaxFlaps= and MaxLinkErrors=, and their history in /run."""
import time

import pytest

from support.sysfs import ACTIVE, INIT, POLLING, vpd
from support.waiting import until

PORT = "ibrail0"
FLAPS, ERRORS = "--max-flaps=2/1h", "--max-link-errors=10/1h"


@pytest.fixture(autouse=True)
def used_port(tree):
    tree.add(PORT, ACTIVE, address="0000:10:00.0")
    tree.count(PORT, link_downed=40, symbol_error=500, port_rcv_errors=70, port_xmit_discards=0)


@pytest.fixture
def root(sandbox):
    return sandbox.cli()


@pytest.fixture
def user(sandbox):
    return sandbox.cli(privileged=False)


def test_flaps_count_from_the_first_look_for_all_users(root, user, tree, sandbox):
    assert root.outcome(FLAPS) == "ready"
    tree.count(PORT, link_downed=42)
    assert [root.outcome(FLAPS), root.outcome(FLAPS), user.outcome(FLAPS)] == ["ready"] * 3
    tree.count(PORT, link_downed=43)
    assert [user.outcome(FLAPS), root.outcome(FLAPS), user.outcome(FLAPS)] == ["flapping"] * 3
    assert "ibrail0:1 has lost its link 3 times" in root.check(FLAPS)["message"]
    assert [root.outcome(), root.outcome(ERRORS), root.outcome("--max-flaps=3 / h")] == ["ready"] * 3
    assert sandbox.path("/run/ib-ready/links").stat().st_mode & 0o777 == 0o644


def test_errors_are_summed_without_losses_or_congestion(root, tree):
    root.outcome(ERRORS)
    tree.count(PORT, link_downed=3, symbol_error=506, port_rcv_errors=74, port_xmit_discards=999)
    assert root.outcome(ERRORS) == "ready"
    tree.count(PORT, port_rcv_errors=75)
    report = root.check(ERRORS)
    assert report["reason"] == "link-errors" and "most of them in symbol_error" in report["message"]


def test_flapping_comes_before_link_errors(root, tree):
    root.outcome(FLAPS, ERRORS)
    tree.count(PORT, link_downed=50, symbol_error=600)
    assert root.outcome(FLAPS, ERRORS) == "flapping"


@pytest.mark.parametrize("flag, reason", [("--max-flaps=0/2s", "flapping"), ("--max-link-errors=0/2s", "link-errors")])
def test_wait_ends_when_the_faults_have_aged_out(root, tree, flag, reason):
    root.outcome(flag)
    tree.count(PORT, link_downed=41, symbol_error=501)
    result = root.run(flag)
    assert result.code == 0 and result.seconds >= 2 and f"{reason}: " in result.err
    assert root.outcome(flag) == "ready"


def test_monitor_keeps_a_port_out_and_lets_it_back(tree, monitor, notify):
    process = monitor("--max-flaps=0/1s")
    tree.count(PORT, link_downed=41)
    process.await_err("flapping: ")
    process.await_err("ready: 1/1 ports", times=2)


def test_loss_is_dated_while_the_link_is_down(root, tree):
    root.outcome("--max-flaps=0/1s")
    tree.set(PORT, POLLING)
    tree.count(PORT, link_downed=41)
    assert root.outcome("--max-flaps=0/1s") == "no-link"
    time.sleep(1)
    tree.set(PORT, ACTIVE)
    assert root.outcome("--max-flaps=0/1s") == "ready"


def test_bring_up_does_not_count(root, tree):
    tree.set(PORT, INIT)
    root.outcome(FLAPS, ERRORS)
    tree.count(PORT, link_downed=50, symbol_error=900)
    tree.set(PORT, ACTIVE)
    assert root.outcome(FLAPS, ERRORS) == "ready"


def test_reset_is_no_fault_forgives_none_and_hides_none(root, tree):
    root.outcome(FLAPS)
    for value, outcome in (41, "ready"), (0, "ready"), (1, "ready"), (2, "flapping"), (0, "flapping"):
        tree.count(PORT, link_downed=value)
        assert root.outcome(FLAPS) == outcome


def test_losses_between_a_reset_and_the_next_look_count(root, tree):
    root.outcome(FLAPS)
    tree.count(PORT, link_downed=30)
    assert "lost its link 30 times" in root.check(FLAPS)["message"]


@pytest.mark.parametrize("value, outcome", [(43, "ready"), (140, "flapping")])
def test_after_a_gap_longer_than_the_span_a_rise_counts_in_proportion(root, tree, value, outcome):
    root.outcome("--max-flaps=2/500ms")
    time.sleep(1.5)
    tree.count(PORT, link_downed=value)
    assert root.outcome("--max-flaps=2/500ms") == outcome


def test_looks_that_find_no_rise_end_a_gap(root, tree):
    flag = "--max-flaps=2/1s"
    root.outcome(flag)
    time.sleep(2)
    root.outcome(flag)
    tree.count(PORT, link_downed=43)
    assert root.outcome(flag) == "flapping"


def test_forget_puts_a_mended_link_back_as_the_advice_says(root, tree):
    root.outcome(FLAPS)
    tree.count(PORT, link_downed=50)
    assert "run ib-ready --forget" in root.check(FLAPS)["advice"]
    root.run("--forget")
    assert root.outcome(FLAPS) == "ready"


@pytest.mark.parametrize("flag, counter, value, reason", [
    (FLAPS, "link_downed", 255, "flapping"), ("--max-flaps=254/1h", "link_downed", 255, "flapping"),
    (ERRORS, "symbol_error", 65535, "link-errors"), (ERRORS, "local_link_integrity_errors", 15, "link-errors")])
def test_saturated_counter_above_the_limit_fails_the_port(root, user, tree, flag, counter, value, reason):
    tree.count(PORT, **{counter: value})
    for caller in user, root:
        report = caller.check(flag)
        assert report["reason"] == reason and f"ibrail0:1 has {counter} saturated" in report["message"]
        assert "perfquery -R" in report["advice"]
    tree.count(PORT, **{counter: 0})
    assert root.outcome(flag) == "ready"


def test_smaller_saturated_counter_is_left_out_while_the_others_count(root, tree):
    flag = "--max-link-errors=15/1h"
    tree.count(PORT, local_link_integrity_errors=15)
    result = root.run("--check", flag)
    assert result.code == 0 and "no longer counting: local_link_integrity_errors of ibrail0:1" in result.err
    tree.count(PORT, symbol_error=516)
    assert root.outcome(flag) == "link-errors"


def test_link_replays_on_omni_path_are_no_errors(root, tree):
    tree.add("ibopa0", ACTIVE, driver="hfi1")
    tree.count("ibopa0", symbol_error=0, link_error_recovery=0, local_link_integrity_errors=0)
    root.outcome(ERRORS, "--min-ports=2")
    tree.count("ibopa0", link_error_recovery=99, local_link_integrity_errors=15)
    assert root.outcome(ERRORS, "--min-ports=2") == "ready"


def test_rule_whose_only_counter_is_left_out_is_no_pass(root, tree):
    tree.count(PORT, link_downed=255)
    assert root.outcome("--max-flaps=255/1h") == "unsupported"


def test_rise_into_saturation_counts(root, tree):
    root.outcome(ERRORS)
    tree.count(PORT, symbol_error=65535)
    assert root.outcome(ERRORS) == "link-errors"


@pytest.mark.parametrize("flag, counter, text, outcome", [
    (FLAPS, "link_downed", None, "unreadable"), (FLAPS, "link_downed", "N/A (no PMA)", "unsupported"),
    (ERRORS, "symbol_error", "N/A (no PMA)", "unsupported"),
    (ERRORS, "symbol_error", None, "unreadable"), (FLAPS, "symbol_error", None, "ready")])
def test_counter_that_cannot_be_read(root, tree, flag, counter, text, outcome):
    tree.set(PORT, {f"counters/{counter}": text})
    assert root.outcome(flag) == outcome


@pytest.mark.parametrize("flag", [FLAPS, ERRORS])
def test_port_without_counters(root, tree, flag):
    tree.add("ibrail1", ACTIVE)
    assert root.outcome(flag, "--min-ports=2") == "unsupported"


def test_user_passes_only_on_counters_that_root_has_recorded(root, user):
    assert user.outcome(FLAPS) == "no-access" and user.run(FLAPS, "--timeout=300ms").code == 3
    assert root.run("--check", FLAPS).err + user.run("--check", FLAPS).err == ""
    assert [user.outcome(FLAPS), user.outcome(ERRORS)] == ["ready", "no-access"]


def test_tree_counts_from_the_start_of_the_run_and_says_so(ib):
    result = ib.run("--check", FLAPS)
    assert result.code == 0 and "count only from the start of this run" in result.err


@pytest.mark.parametrize("hindrance", [
    "mount -n --bind run/ib-ready run/ib-ready && mount -n -o remount,bind,ro run/ib-ready",
    "cp -r run/ib-ready kept && mount -n -t tmpfs -o size=16k none run/ib-ready && cp kept/* run/ib-ready && rm -r kept"
    " && { cat /dev/zero >run/ib-ready/filler 2>/dev/null || true; }"], ids=["read-only", "full"])
def test_root_who_cannot_save_neither_passes_blindly_nor_latches(root, sandbox, tree, hindrance):
    flag = "--max-flaps=0/1s"
    root.run("--timeout=0")
    hindered = sandbox.cli(hindrance)
    assert hindered.outcome(flag) == "no-access"
    assert [root.outcome(flag), hindered.outcome(flag)] == ["ready", "ready"]
    time.sleep(1)
    tree.count(PORT, link_downed=41)
    assert hindered.outcome(flag) == "no-access"


@pytest.mark.parametrize("mode", ["--check", "--timeout=5s"])
def test_saturated_counter_of_a_spare_port_is_reported(root, tree, mode):
    tree.add("ibrail1", ACTIVE)
    tree.count("ibrail1", link_downed=255)
    result = root.run(mode, FLAPS, "--min-ports=1")
    assert result.code == 0 and "no longer counting: link_downed of ibrail1:1" in result.err


def test_rise_that_root_has_not_dated_does_not_latch_for_a_user(root, user, tree):
    flag = "--max-flaps=0/1s"
    root.outcome(flag)
    time.sleep(1)
    tree.count(PORT, link_downed=60)
    assert user.outcome(flag) == "no-access"
    assert root.outcome(flag) == "flapping"
    until(lambda: user.outcome(flag) == "ready", lambda: "the loss does not age")


def test_history_follows_a_rename_but_not_a_new_card(root, tree):
    root.outcome(FLAPS)
    tree.count(PORT, link_downed=50)
    tree.rename(PORT, "ibp16s0")
    assert root.outcome(FLAPS) == "flapping"
    tree.unbind("ibp16s0")
    tree.add(PORT, ACTIVE, address="0000:10:00.0")
    tree.count(PORT, link_downed=90)
    assert root.outcome(FLAPS) == "ready"


def test_reading_that_another_run_has_overtaken_is_no_reset(root, tree):
    flags = ["--max-flaps=1/1h"]
    root.outcome(*flags)
    # It reads link_downed, and then hangs on the next counter.
    tree.stall(PORT, "counters/symbol_error")
    late = root.start("--check", *flags, ERRORS)
    with open(tree.port(PORT) / "counters/symbol_error", "w") as fifo:
        tree.count(PORT, link_downed=41)
        assert root.outcome(*flags) == "ready"
        fifo.write("500\n")
    late.finish()
    assert root.outcome(*flags) == "ready"


@pytest.mark.parametrize("gone, kept", [(64, 64), (65, 0)])
def test_history_of_ports_that_have_gone_is_bounded(root, sandbox, gone, kept):
    sandbox.write("/run/ib-ready/links", "".join(f"vf{n}:1/0 link_downed=0,{n}\n" for n in range(gone)))
    root.outcome(FLAPS)
    assert len(sandbox.path("/run/ib-ready/links").read_text().splitlines()) == 1 + kept


def test_damaged_history_fails_no_port(root, sandbox):
    root.outcome(FLAPS)
    path = sandbox.path("/run/ib-ready/links")
    ahead = 2 ** 62
    path.write_text(f"{path.read_text().split()[0]} {ahead} link_downed=x = losses={ahead},{ahead},9\n\xff\n")
    assert root.outcome(FLAPS) == "ready"


def test_a_wait_reads_counters_only_for_a_rule_and_nothing_reads_those_of_a_management_function(root, tree, sandbox,
                                                                                                opens):
    counter = opens(tree.port(PORT) / "counters/link_downed")
    root.run("--timeout=0")
    (tree.pci("0000:10:00.0") / "vpd").write_bytes(vpd("SMDL=SW_MNG"))
    root.outcome(FLAPS)
    assert counter.count() == 0 and not sandbox.path("/run/ib-ready/links").exists()
