"""A scriptlet's argument is the number of versions that will be installed afterwards."""
import shutil
from pathlib import Path

import pytest

from support.process import run

GATE, MONITOR, SLURM = "ib-ready.service", "ib-ready-monitor.service", "ib-ready-slurm.service"


@pytest.fixture
def query(rpm, tmp_path):
    def ask(pattern):
        result = run(["rpm", f"--dbpath={tmp_path}/db", "--query", "--package", "--queryformat", pattern, rpm])
        assert result.code == 0, result.err
        return result.out
    return ask


def test_rpmlint_finds_no_error(rpm):
    [source_rpm] = Path(rpm).parent.glob("*.src.rpm")
    filters = Path(__file__).parents[2] / "packaging/rpm/ib-ready.rpmlintrc"
    result = run(["rpmlint", "--rpmlintrc", filters, rpm, source_rpm], timeout=300)
    assert result.code == 0 and "2 packages and 0 specfiles checked; 0 errors" in result.out, result.out + result.err


def test_edited_settings_are_kept(query):
    assert "/etc/ib-ready.conf cn" in query(r"[%{FILENAMES} %{FILEFLAGS:fflags}\n]").splitlines()


def test_a_removal_takes_the_record_along(query):
    assert "/var/lib/ib-ready/worked g" in query(r"[%{FILENAMES} %{FILEFLAGS:fflags}\n]").splitlines()


def test_the_libraries_are_required(query):
    required = query(r"[%{REQUIRENAME}\n]")
    assert all(f"{name}.so" in required for name in ("libibverbs", "libibumad", "libsystemd"))


def test_an_install_applies_the_presets_and_starts_nothing(query, calls):
    assert calls(query("%{POSTIN}"), "1") == [f"systemctl --no-reload preset {GATE} {MONITOR} {SLURM}"]


@pytest.mark.parametrize("unpacked", ["rpm"], indirect=True)
def test_the_presets_enable_the_gate_alone(unpacked, tmp_path):
    root = shutil.copytree(unpacked, tmp_path / "root", symlinks=True)
    result = run(["systemctl", f"--root={root}", "preset", GATE, MONITOR, SLURM])
    assert result.code == 0, result.err
    assert [str(path.relative_to(root)) for path in root.glob("etc/systemd/system/*/*")] == [
        f"etc/systemd/system/network-online.target.wants/{GATE}"]


def test_an_upgrade_restarts_only_what_watches(query, calls):
    made = calls(query("%{POSTIN}"), "2") + calls(query("%{PREUN}"), "1") + calls(query("%{POSTUN}"), "1")
    assert made == ["systemctl daemon-reload", f"systemctl try-restart {MONITOR} {SLURM}"]


def test_a_removal_stops_only_what_waits_or_watches(query, calls):
    assert calls(query("%{PREUN}"), "0") + calls(query("%{POSTUN}"), "0") == [
        f"systemctl --no-reload disable {GATE} {MONITOR} {SLURM}",
        f"systemctl stop {SLURM} {MONITOR} ib-ready-retry.service ib-ready-mounts.service ib-ready-strict@*",
        f"systemctl reset-failed {GATE}", "leftovers", "systemctl daemon-reload"]


def test_it_builds_without_scdoc(stub_project, tmp_path):
    tree, programs = stub_project, tmp_path / "bin"
    programs.mkdir()
    for program in Path("/usr/bin").iterdir():
        if program.name != "scdoc":
            (programs / program.name).symlink_to(program)
    built = run([tree / "tools/package", "rpm"], {"PATH": str(programs)}, timeout=300)
    assert built.code == 0, built.err
    query = ["rpm", f"--dbpath={tmp_path}/db", "--query", "--package"]
    files = run([*query, "--list", built.out.strip()]).out
    assert "/usr/bin/ib-ready\n" in files and "/share/man/" not in files
    needs = run([*query, "--requires", *tree.glob("build/packages/*.src.rpm")]).out
    assert "meson" in needs and "scdoc" not in needs
