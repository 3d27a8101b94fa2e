"""--dump, and its replay by --sysfs-root."""
import json
import shutil
import subprocess
import time

import pytest

from support.cli import Cli
from support.sysfs import ACTIVE, ETHERNET, INIT, POLLING, pcie, vpd, write

ADAPTER = "0000:18:00.0"


@pytest.fixture
def replay(binary, tree, tmp_path, closing):
    """Carries a dump away in a tar, takes the host from under it, and gives ib-ready on what arrived."""
    def carry(folder):
        subprocess.run(f"mkdir far && tar -cf - -C {folder} . | tar -xf - -C far", shell=True, check=True, cwd=tmp_path)
        shutil.rmtree(folder)
        tree.root.rename(tmp_path / "unplugged")
        return closing(Cli([binary, f"--sysfs-root={tmp_path}/far"]))
    return carry


@pytest.fixture
def dump(ib, tmp_path):
    def make(*flags):
        result = ib.run(f"--dump={tmp_path}/dump", *flags)
        assert result.code == 0, result
        return tmp_path / "dump"
    return make


@pytest.fixture
def odd_host(tree):
    tree.product("DGXH100")
    tree.bridges(ADAPTER, {"0000:00:01.0": pcie(4, 32), "0000:17:00.0": pcie(16, 32)})
    tree.add("mlx5_0", {**ACTIVE, "pkeys/3": "0x8012"}, address=ADAPTER)
    write(tree.pci(ADAPTER), pcie(16, 32))
    write(tree.device("mlx5_0"), {"fw_ver": "28.39.1002"})
    tree.count("mlx5_0", symbol_error=65535, port_xmit_data=7)
    tree.interface("ib0", "mlx5_0")
    tree.add("mlx5_1", ACTIVE, address=ADAPTER, sub_function="mlx5_core.sf.2")
    tree.add("mlx5_2", INIT, POLLING, address="0000:20:00.0")
    tree.add("mlx5_3", ACTIVE, address="0000:20:00.1", parent="0000:20:00.0")
    tree.add("mlx5_4", {**ACTIVE, "state": None, "rate": None})
    tree.add("mlx5_5", ACTIVE, address="0000:a3:00.0")
    (tree.pci("0000:a3:00.0") / "vpd").write_bytes(vpd("SMDL=SW_MNG"))
    tree.count("mlx5_5", symbol_error=1)
    tree.add("irdma0", ETHERNET)
    tree.function("0000:30:00.0", driver="mlx5_core")
    tree.function("0000:31:00.0", driver="vfio-pci")
    tree.function("0000:32:00.0", "0x058000")


@pytest.mark.parametrize("flags", [[], ["--min-ports=all"], ["--full-pcie"], ["--pkey=0x8012", "--min-rate=NDR"],
                                   ["--ports=mlx5_1", "--interface=ib0:carrier"], ["--unmatched=fail"]], ids=str)
def test_replay_shows_what_the_host_did(ib, odd_host, dump, replay, flags):
    status, counters = ib.run("--status", "--json", *flags), ib.run("--counters", "--json", *flags)
    folder = dump(*flags)
    assert json.loads((folder / "status.json").read_text()) == status.json()
    far = replay(folder)
    assert far.run("--status", "--json") == status
    assert far.run("--counters", "--json", *flags) == counters


def test_other_rules_can_be_tried_on_a_dump(odd_host, dump, replay):
    far = replay(dump("--ports=mlx5_0"))
    assert far.outcome() == "ready"
    assert (far.outcome("--full-pcie"), far.outcome("--pkey=0x8013")) == ("slow-pcie", "no-pkey")
    assert far.outcome("--config=/dev/null", "--ports=mlx5_4") == "unreadable"
    assert "mlx5_0:1 has no record of LiveSM=yes in the dump" in far.check("--live-sm")["message"]


def test_host_without_infiniband(dump, replay):
    assert replay(dump()).run("--check").out == "no-infiniband: this host has no InfiniBand adapter\n"


@pytest.mark.parametrize("file, outcome", [("state", "stalled"), ("rate", "stalled"), ("pkeys/0", "ready")])
def test_ends_on_time_on_stuck_firmware_and_replays_it(ib, tree, tmp_path, replay, file, outcome):
    tree.rails(ACTIVE, ACTIVE)
    tree.stall("mlx5_1", file)
    result = ib.run(f"--dump={tmp_path}/dump", "--timeout=1s", "--min-ports=2", "--min-rate=100")
    assert result.code == 0 and result.seconds < 3 and f": {outcome}: " in result.out
    assert "did not return" in (tmp_path / "dump/class/infiniband/mlx5_1/ports/1" / file).read_text()
    assert replay(tmp_path / "dump").outcome("--timeout=1s") == outcome


def test_link_that_is_lost_during_a_slow_read_is_recorded_as_lost(ib, tree, tmp_path, replay):
    tree.rails(ACTIVE)
    tree.stall("mlx5_0", "lid")
    process = ib.start(f"--dump={tmp_path}/dump")
    with open(tree.port("mlx5_0") / "lid", "w") as fifo:
        time.sleep(0.4)
        tree.set("mlx5_0", POLLING)
        fifo.write("0x12\n")
    assert ": no-link: " in process.finish().out
    assert replay(tmp_path / "dump").outcome() == "no-link"


def test_keeps_the_skipped_sections_and_the_advice(tree, config, dump, replay):
    tree.rails(ACTIVE)
    tree.count("mlx5_0", link_downed=255)
    config.write_text("[Require rails]\nProduct=DGX H100\nMinPorts=8\n")
    folder = dump("--max-flaps=2/1h")
    assert "# Skipped: [Require rails]" in (folder / "ib-ready.conf").read_text()
    far = replay(folder)
    assert "perfquery" in far.check()["advice"]
    assert [far.run("--check", "--host=other", *more).code for more in ([], ["--config=/dev/null"])] == [2, 0]


def test_host_without_sysfs_is_not_recorded(sandbox):
    result = sandbox.cli(sysfs=False).run("--dump=/dump")
    assert result.code == 3 and "not mounted" in result.err and not sandbox.path("/dump").exists()


def test_counters_of_a_management_function_are_never_read(tree, odd_host, dump, opens):
    management, cluster = (opens(tree.port(name) / "counters/symbol_error") for name in ("mlx5_5", "mlx5_0"))
    dump("--max-link-errors=1/1h")
    assert (management.count(), cluster.count() > 0) == (0, True)


def test_has_only_plain_files_and_inner_links_and_no_m_key(tree, odd_host, dump, tmp_path):
    key = tmp_path / "mkey"
    key.write_text("0x5ec2e7\n")
    key.chmod(0o600)
    # A tree may have links that lead out of it.
    tree.device("irdma0").rename(tmp_path / "irdma0")
    (tree.root / "class/infiniband/irdma0").unlink()
    (tree.root / "class/infiniband/irdma0").symlink_to(tmp_path / "irdma0")
    folder = dump(f"--mkey-file={key}", "--live-sm", "--ports=mlx5_2")
    for path in folder.rglob("*"):
        assert folder in path.resolve().parents
        assert path.is_symlink() or path.is_dir() or (path.is_file() and b"5ec2e7" not in path.read_bytes())
    assert (folder / "class/infiniband/irdma0/ports/1/link_layer").read_text() == "Ethernet\n"


def test_replay_writes_no_file_that_the_dump_names(tree, dump, replay, tmp_path):
    tree.rails(ACTIVE)
    metrics = tmp_path / "ib.prom"
    far = replay(dump(f"--textfile={metrics}"))
    metrics.unlink()
    assert (far.outcome(), far.run().code, metrics.exists()) == ("ready", 0, False)


@pytest.mark.parametrize("target", ["site.conf", "site.conf/below", "."])
def test_overwrites_nothing(ib, tmp_path, target):
    before = sorted(tmp_path.iterdir())
    result = ib.run(f"--dump={tmp_path / target}")
    assert result.code == 2 and "--dump=" in result.err and sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize("size", ["8k", "200k"])
def test_full_disk_is_reported(sandbox, odd_host, size):
    result = sandbox.cli(f"mkdir -p small && mount -n -t tmpfs -o size={size} none small").run("--dump=/small/dump")
    assert result.code == 3 and "No space left" in result.err and result.out == ""


def test_keeps_what_only_the_host_knew(sandbox, tree, replay):
    """Its name, a lost port, a link's history, and VPD that the caller may not read."""
    tree.add("ibrail0", ACTIVE)
    tree.add("ibrail1", ACTIVE)
    tree.add("ibswitch0", ACTIVE, address=ADAPTER)
    (tree.pci(ADAPTER) / "vpd").write_bytes(vpd("SMDL=SW_MNG"))
    (tree.pci(ADAPTER) / "vpd").chmod(0)
    tree.count("ibrail0", link_downed=0)
    sandbox.write("/etc/ib-ready.conf", "[Require]\nHost=gpu07\nMinPorts=all\nMaxFlaps=0/1h\n")
    sandbox.cli(host="gpu07").outcome()
    tree.unplug("ibrail1")
    tree.count("ibrail0", link_downed=1)
    user = sandbox.cli(privileged=False, host="gpu07")
    said = user.check()
    assert [port["reason"] for port in said["ports"]] == ["flapping", "management"]
    assert user.run("--dump=/dump").code == 0
    assert replay(sandbox.path("/dump")).check() == said


def test_bad_settings_are_recorded_and_told_again_by_the_replay(ib, tree, config, tmp_path, replay):
    tree.rails(ACTIVE)
    config.write_text("[Gate]\nTimeuot=1\n")
    result = ib.run(f"--dump={tmp_path}/dump")
    assert result.code == 0 and "Timeuot" in result.err
    quoting = [path for path in (tmp_path / "dump").iterdir() if path.is_file() and "Timeuot" in path.read_text()]
    assert [path.stat().st_mode & 0o777 for path in quoting] == [0o600] * 2
    result = replay(tmp_path / "dump").run("--check")
    assert result.code == 0 and "the host had invalid settings: " in result.err and "Timeuot" in result.err


def test_under_bad_settings_it_goes_by_the_last_good_ones(sandbox, tree):
    tree.add("ibrail0", ACTIVE)
    sandbox.write("/etc/ib-ready.conf", "[Require]\nMinPorts=2\n")
    sandbox.cli().run("--check")
    sandbox.write("/etc/ib-ready.conf", "[Gate]\nMKeyFile=/none\n[Require]\nLiveSM=yes\n")
    assert ": too-few-ports: " in sandbox.cli().run("--dump=/dump").out
    assert "\nMinPorts=2\n" in sandbox.path("/dump/ib-ready.conf").read_text()


@pytest.mark.parametrize("has_driver", [True, False])
def test_has_the_vpd_of_ignored_adapters(tree, dump, replay, has_driver):
    tree.rails(ACTIVE)
    if has_driver:
        tree.add("mlx5_1", POLLING, address=ADAPTER)
    (tree.function(ADAPTER) / "vpd").write_bytes(vpd("SMDL=SW_MNG"))
    far = replay(dump(f"--ignore=pci:{ADAPTER}"))
    assert far.outcome("--config=/dev/null", "--min-ports=all") == "ready"


@pytest.mark.parametrize("first", [ACTIVE, POLLING], ids=["ready", "not ready"])
def test_slow_spare_port_is_not_recorded_as_stuck(ib, tree, tmp_path, slow, replay, first):
    # Without a full key, the details read the state once more.
    tree.rails(first, {**ACTIVE, "pkeys/0": "0x7fff"})
    assert ib.run(f"--dump={tmp_path}/dump", "--ports=mlx5_0", env=slow(0, 3300)).code == 0
    report = replay(tmp_path / "dump").run("--status", "--json").json()
    assert (report["ports"][1]["ready"], report["ports"][1]["rate_gbps"]) == (True, 200)
    assert not any("does not answer" in note for note in report["ports"][1]["notes"])


def test_stuck_spare_port_holds_a_dump_little_longer_than_a_check(ib, tree, tmp_path):
    tree.rails(ACTIVE, ACTIVE)
    tree.stall("mlx5_1")
    result = ib.run(f"--dump={tmp_path}/dump")
    assert ": ready: 1/1 " in result.out and result.seconds < 8


def test_replay_that_differs_from_the_record_says_so(binary, tree, dump, closing):
    tree.rails(ACTIVE, INIT)
    folder = dump("--min-ports=2")
    far = closing(Cli([binary, f"--sysfs-root={folder}"]))
    assert [far.run("--check", *flags).err for flags in ([], ["--min-ports=1"], ["--config=/dev/null"])] == [""] * 3
    (folder / "ib-ready.conf").write_text("")
    for mode in "--check", "--status":
        assert "differs from what the host recorded: no-sm: mlx5_1:1 " in far.run(mode).err


@pytest.mark.parametrize("part", ["ib-ready.conf", "status.json", "ib-ready", "ib-ready/host", "ib-ready/judgements",
                                  "ib-ready/seen", "class", "class/infiniband/mlx5_0", "devices"])
def test_dump_that_lacks_a_part_is_refused(tree, dump, replay, part):
    tree.rails(ACTIVE)
    folder = dump()
    subprocess.run(["rm", "-r", folder / part], check=True)
    result = replay(folder).run("--check")
    assert (result.code, result.out) == (2, "") and " lacks " in result.err and part in result.err


def test_what_only_root_may_read_stays_so(tree, config, odd_host, dump):
    (tree.pci("0000:a3:00.0") / "vpd").chmod(0o600)
    config.write_text("[Require]\nMinPorts=1\n")
    config.chmod(0o600)
    folder = dump()
    assert {path.name for path in folder.rglob("*") if not path.lstat().st_mode & 0o044} == {"vpd", "ib-ready.conf"}
