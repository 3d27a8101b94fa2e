"""A bad MKeyFile= must not cost a node the rules that drain it, nor outlast its repair."""
import pytest

from fabric.host import DEVICE
from support.sysfs import replace

KEY = 0xfedcba9876543210
DAMAGE = {"readable": lambda path: path.chmod(0o644), "no-number": lambda path: path.write_text("s3cret\n"),
          "missing": lambda path: path.unlink()}


def put_key(path, key=KEY):
    """Leaves a file that is there in place, as chmod or an editor would."""
    path.touch(0o600)
    path.chmod(0o600)
    if path.read_text() != f"{key:#x}\n":
        path.write_text(f"{key:#x}\n")


@pytest.fixture
def key_file(host, tap, tmp_path):
    tap.loses = lambda request: request.uses_qp0 and request.mkey != KEY
    path = tmp_path / "mkey"
    put_key(path)
    host.config.write_text(f"[Gate]\nMKeyFile={path}\n[Require]\nNeighbor=leaf1\nPKey=0x7fff\n")
    return path


def leave_partition(host):
    """Breaks a rule that needs no key, and that no default has."""
    host.tree.set(DEVICE, {"pkeys/0": "0x8001"})


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_health_check_keeps_the_rules_that_need_no_key(host, tap, key_file, damage):
    DAMAGE[damage](key_file)
    leave_partition(host)
    result = host.run("--check", "--health")
    assert result.code == 1 and result.out.startswith("no-pkey: "), result
    assert str(key_file) in result.err and "s3cret" not in result.out + result.err
    assert tap.sent == []


def test_a_bad_key_file_neither_passes_nor_drains_a_healthy_node(host, tap, key_file):
    DAMAGE["readable"](key_file)
    result = host.run("--check", "--health")
    assert result.code in (2, 3) and result.out.startswith("no-access: "), result
    assert host.run("--check").code == 2 and tap.sent == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_monitor_keeps_the_last_good_rules(host, key_file, notify, damage):
    with host.start("--monitor", "--interval=50ms", env=notify.env) as monitor:
        notify.await_status("ready: 1/1 ports")
        DAMAGE[damage](key_file)
        # As a configuration run would. The rule is dropped in a file that cannot be used, so it stays in force.
        replace(host.config, host.config.read_text().replace("PKey=0x7fff\n", ""))
        monitor.await_err("; using the")
        assert "last valid settings" in monitor.err
        leave_partition(host)
        notify.await_status("no-pkey: ")


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_monitor_notices_the_repair(host, tap, key_file, notify, damage):
    DAMAGE[damage](key_file)
    with host.start("--monitor", "--interval=50ms", env=notify.env):
        notify.await_status("no-access: ")
        assert tap.sent == []
        put_key(key_file)
        notify.await_status("ready: 1/1 ports")
        assert tap.sent and all(packet.mkey == KEY for packet in tap.sent if packet.uses_qp0)


def test_the_monitor_takes_up_a_new_key(host, key_file, notify):
    put_key(key_file, 1)
    with host.start("--monitor", "--interval=50ms", env=notify.env):
        notify.await_status("may want an M_Key")
        put_key(key_file)
        notify.await_status("ready: 1/1 ports")
