"""units/mounts, which tries the network mounts again after InfiniBand came late."""
import pytest

# A clock that only `sleep` moves. Once SECONDS is unset, it is an ordinary variable.
CLOCK = """
unset SECONDS
export SECONDS=0
sleep() {
  [[ -e $AWAITED ]] && echo "$SECONDS" >"$AWAITED.last-seen"
  SECONDS=$((SECONDS + $1))
}
"""


@pytest.fixture
def awaited(node):
    node.await_mounts()
    return node.run_folder / "mounts-awaited"


@pytest.fixture
def mounts(node, script, awaited):
    return lambda *arguments: node.run(node.root / "libexec/mounts", *arguments, BASH_ENV=script("clock", CLOCK),
                                       AWAITED=awaited)


def starts(node, unit):
    return node.get("units")[unit]["starts"]


def pauses(times):
    return [later - earlier for earlier, later in zip(times, times[1:])]


def test_after_a_timely_boot_systemd_is_not_asked(node, mounts, awaited):
    node.add_mount("home.mount", "/home")
    awaited.unlink()
    result = mounts("missing")
    assert (result.code, result.out, node.calls) == (0, "", [])


@pytest.mark.parametrize("unit, path", [("home.mount", "/home"), (r"my\x20data\x2d1.mount", "/my data-1")])
@pytest.mark.parametrize("is_last", [False, True])
def test_a_required_mount_is_named(node, mounts, unit, path, is_last):
    node.add_mount("apps.mount", "/apps", mounted=True)
    node.add_mount(unit, path, by="slurmd.service remote-fs.target")
    if not is_last:
        node.add_mount("work.mount", "/work")
    result = mounts("missing")
    assert (result.code, result.out) == (1, f"no-mount: {path} is not mounted yet\nTry: systemctl status {unit}\n")


@pytest.mark.parametrize("mount", [{"mounted": True}, {"by": ""}, {"by": "local-fs.target"}, {"LoadState": "masked"},
                                   {"by": "my-remote-fs.target"}],
                         ids=["was-mounted", "noauto", "local", "masked", "other-target"])
def test_a_mount_that_the_boot_does_not_miss_is_left_alone(node, mounts, awaited, mount):
    node.add_mount("home.mount", "/home", **mount)
    result = mounts("missing")
    assert (result.code, result.out) == (0, "")
    assert (mounts("retry").code, starts(node, "home.mount"), awaited.exists()) == (0, [], False)


def test_a_boot_without_remote_fs_target_misses_nothing(node, mounts):
    node.add_mount("home.mount", "/home")
    with node.world() as world:
        world["units"]["remote-fs.target"]["WantedBy"] = ""
    assert mounts("missing").code == 0


@pytest.mark.parametrize("call", ["systemctl show --value", "systemctl show --all"])
def test_a_silent_systemd_releases_nothing(node, mounts, awaited, call):
    node.add_mount("home.mount", "/home")
    node.trouble("refuse", call)
    result = mounts("missing")
    assert result.code == 3 and result.out.startswith("no-mount: systemd does not say ")
    assert mounts("retry").code != 0 and awaited.exists()


def test_nothing_is_tried_before_the_gate_has_opened(node, mounts, awaited):
    node.add_mount("home.mount", "/home")
    with node.world() as world:
        world["units"]["ib-ready.service"]["ActiveState"] = "failed"
    assert (mounts("retry").code, starts(node, "home.mount"), awaited.exists()) == (0, [], True)


def test_a_required_mount_is_tried_until_it_succeeds_and_then_the_service_is_woken(node, mounts, awaited):
    node.add_mount("home.mount", "/home", starts_needed=7)
    node.add_mount(r"my\x20data.mount", "/my data")
    wakes = node.listen_for_wakes()
    assert (mounts("retry").code, awaited.exists()) == (0, False)
    assert wakes()
    assert starts(node, r"my\x20data.mount") == [0]
    times = starts(node, "home.mount")
    assert len(times) == 7
    assert all(delay <= pause <= 2 * delay for delay, pause in zip([5, 10, 20, 30, 30, 30], pauses(times))), times


def test_a_nofail_mount_is_tried_ever_more_rarely_and_does_not_keep_the_node_out(node, mounts, awaited):
    node.add_mount("home.mount", "/home", starts_needed=2)
    node.add_mount("scratch.mount", "/scratch", "WantedBy", starts_needed=9)
    assert mounts("retry").code == 0
    last_awaited = int(awaited.with_suffix(".last-seen").read_text())
    assert last_awaited < starts(node, "home.mount")[-1] <= last_awaited + 2
    times = starts(node, "scratch.mount")
    assert len(times) == 9
    delays = [5, 10, 20, 40, 80, 160, 300, 300]
    assert all(delay <= pause <= 2 * delay for delay, pause in zip(delays, pauses(times))), times


@pytest.mark.parametrize("arguments", [[], ["release"]])
def test_another_verb_is_refused(mounts, awaited, arguments):
    result = mounts(*arguments)
    assert (result.code, result.err, awaited.exists()) == (2, "usage: mounts missing|retry\n", True)
