"""The VM tests install and upgrade it for real."""
from support.process import run


def control(deb, name):
    return run(["dpkg-deb", "--info", deb, name]).out


def actions(calls, deb, *steps):
    """What the scripts do to running units."""
    made = [call for name, *arguments in steps for call in calls(control(deb, name), *arguments)]
    return [call for call in made if not call.startswith("deb-systemd-helper") and "daemon-reload" not in call]


def test_lintian_finds_no_error_and_no_warning(deb):
    result = run(["lintian", "--fail-on=error,warning", deb], timeout=300)
    assert result.code == 0, result.out + result.err


def test_an_install_enables_the_gate_alone_and_starts_nothing(deb, calls):
    made = calls(control(deb, "postinst"), "configure", "")
    assert [call for call in made if " enable " in call] == ["deb-systemd-helper enable ib-ready.service"]
    assert actions(calls, deb, ["preinst", "install"], ["postinst", "configure", ""]) == []


def test_an_upgrade_restarts_only_what_watches(deb, calls):
    assert actions(calls, deb, ["prerm", "upgrade", "2"], ["preinst", "upgrade", "1"], ["postrm", "upgrade", "2"],
                   ["postinst", "configure", "1"]) == [
        "deb-systemd-invoke try-restart ib-ready-monitor.service ib-ready-slurm.service"]


def test_a_removal_stops_only_what_waits_or_watches(deb, calls):
    assert actions(calls, deb, ["prerm", "remove"], ["postrm", "remove"]) == [
        "deb-systemd-invoke stop ib-ready-slurm.service ib-ready-monitor.service ib-ready-retry.service "
        "ib-ready-mounts.service ib-ready-strict@*",
        "deb-systemd-invoke reset-failed ib-ready.service", "leftovers"]


def test_only_a_purge_removes_the_record(deb, tmp_path):
    record = tmp_path / "var/lib/ib-ready/worked"
    record.parent.mkdir(parents=True)
    record.touch()
    own_part = control(deb, "postrm").partition("# Automatically added")[0]
    for step, stays in ("upgrade", True), ("remove", True), ("purge", False):
        assert run(["/bin/sh", "-c", own_part, "postrm", step], {"DPKG_ROOT": str(tmp_path)}).code == 0
        assert (record.exists(), record.parent.exists()) == (stays, stays)
