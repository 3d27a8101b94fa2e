"""What the real dpkg does with /etc/ib-ready.conf. dpkg works in a temporary root folder, and has no terminal."""
import os
from pathlib import Path

import pytest

from support.process import run

CURRENT = (Path(__file__).parents[2] / "conf/ib-ready.conf").read_text()
OLD = "# The settings file of an old release.\n[Gate]\n"
EDIT = "Timeout=77s\n"


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "root/etc").mkdir(parents=True)
    return tmp_path / "root/etc/ib-ready.conf"


@pytest.fixture
def dpkg(tmp_path, settings):
    """Runs dpkg, which fails if it has to ask a question. Stand-ins keep the scripts away from this host's systemd."""
    root, stand_ins = settings.parents[1], tmp_path / "bin"
    (root / "var/lib/dpkg").mkdir(parents=True)
    stand_ins.mkdir()
    for name in "systemctl", "deb-systemd-helper", "deb-systemd-invoke":
        (stand_ins / name).symlink_to("/bin/true")

    def run_dpkg(*arguments):
        result = run(["dpkg", f"--root={root}", f"--log={tmp_path}/log",
                      "--force-script-chrootless,not-root,depends,architecture", *arguments],
                     {"PATH": f"{stand_ins}:{os.environ['PATH']}:/usr/sbin:/sbin"})
        assert result.code == 0, result.out + result.err
    return run_dpkg


@pytest.fixture(params=["1.0.0", "1.1.0", "1.2.0"])
def old_deb(request, tmp_path):
    """Stands for a release in which the settings file was a conffile."""
    files = {"etc/ib-ready.conf": OLD, "DEBIAN/conffiles": "/etc/ib-ready.conf\n",
             "DEBIAN/control": f"Package: ib-ready\nVersion: {request.param}\nArchitecture: all\n"
                               "Maintainer: Test <test@example.org>\nDescription: an old release\n"}
    for name, text in files.items():
        path = tmp_path / "old" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert run(["dpkg-deb", "--nocheck", "--build", tmp_path / "old", tmp_path / "old.deb"]).code == 0
    return tmp_path / "old.deb"


def test_an_install_creates_the_file_and_only_a_purge_removes_it(dpkg, deb, settings):
    dpkg("--install", deb)
    assert (settings.read_text(), settings.stat().st_mode & 0o777) == (CURRENT, 0o644)
    settings.write_text(CURRENT + EDIT)
    for step in ["--install", deb], ["--remove", "ib-ready"], ["--install", deb]:
        dpkg(*step)
        assert settings.read_text() == CURRENT + EDIT
    dpkg("--purge", "ib-ready")
    assert not settings.exists()


def test_an_install_keeps_a_file_that_the_site_has_made(dpkg, deb, settings):
    settings.write_text(OLD + EDIT)
    dpkg("--install", deb)
    assert settings.read_text() == OLD + EDIT


def test_an_install_keeps_a_link_to_a_file_that_is_not_mounted_yet(dpkg, deb, settings):
    settings.symlink_to("shared/ib-ready.conf")
    dpkg("--install", deb)
    assert settings.is_symlink()


@pytest.mark.parametrize("text", [OLD, OLD + EDIT], ids=["unedited", "edited"])
def test_an_upgrade_keeps_the_file_and_asks_nothing(dpkg, old_deb, deb, settings, text):
    dpkg("--install", old_deb)
    settings.write_text(text)
    for step in ["--install", deb], ["--install", deb], ["--remove", "ib-ready"], ["--install", deb]:
        dpkg(*step)
        assert {path.name: path.read_text() for path in settings.parent.iterdir() if path.is_file()} == {
            settings.name: text}
    dpkg("--purge", "ib-ready")
    assert not settings.exists()


def test_an_upgrade_does_not_restore_a_deleted_file(dpkg, old_deb, deb, settings):
    dpkg("--install", old_deb)
    settings.unlink()
    dpkg("--install", deb)
    assert not settings.exists()
