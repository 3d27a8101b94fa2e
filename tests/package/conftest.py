"""Builds both packages with one compile: the RPM takes the build folder that is under test, unless --portable."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="session")
def portable(request):
    if request.config.getoption("--arm"):
        return ["--portable", "--arch=aarch64"]
    return ["--portable"] if request.config.getoption("--portable") else []


@pytest.fixture(scope="session")
def deb(portable):
    return output(PROJECT / "tools/package", "deb", *portable).strip()


@pytest.fixture(scope="session")
def rpm(request, portable):
    flags = portable or [f"--from-build={request.getfixturevalue('binary').parents[1]}"]
    return output(PROJECT / "tools/package", "rpm", *flags).strip()


@pytest.fixture(scope="session", autouse=True)
def tools():
    output(PROJECT / "tools/need", "lintian", "rpmlint", "rpm", "cpio")


@pytest.fixture(scope="session", params=["deb", "rpm"])
def unpacked(request, tmp_path_factory):
    package, root = request.getfixturevalue(request.param), tmp_path_factory.mktemp(request.param)
    if request.param == "deb":
        output("dpkg-deb", "--extract", package, root)
        # postinst creates the settings file. The rest of that script is debhelper's, and enables the gate.
        own_part = output("dpkg-deb", "--info", package, "postinst").partition("# Automatically added")[0]
        output("/bin/sh", "-c", own_part, "postinst", "configure", "", env={**os.environ, "DPKG_ROOT": str(root)})
    else:
        output("bash", "-o", "pipefail", "-c", 'rpm2cpio "$0" | cpio -id --quiet', package, cwd=root)
    return root


@pytest.fixture
def stub_project(tmp_path):
    """A copy of the project with an empty program and no tests, which saves the compile."""
    root = tmp_path / "project"
    shutil.copytree(PROJECT, root, ignore=shutil.ignore_patterns("build", ".*"))
    (root / "src/meson.build").write_text("executable('ib-ready', '../tests/bench/empty.cpp', install: true)")
    (root / "tests/meson.build").write_text("")
    return root


@pytest.fixture
def calls(tmp_path):
    """Runs a maintainer script with nothing on its PATH but stand-ins, and returns their calls."""
    log = tmp_path / "calls"
    for name in ("systemctl", "deb-systemd-helper", "deb-systemd-invoke", "leftovers"):
        # The helper knows of no unit that an earlier install enabled.
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >>{log}\n[ "$1" != debian-installed ]\n')
        os.chmod(tmp_path / name, 0o755)

    def run(script, *arguments):
        log.write_text("")
        # As on a host that systemd has booted.
        script = script.replace("/run/systemd/system", str(tmp_path)).replace("/usr/libexec/ib-ready/", "")
        script = script.replace("install -m", ": install -m")  # test_deb_settings.py tests the settings file
        output("/bin/sh", "-c", script, "script", *arguments, env={"PATH": str(tmp_path)})
        return log.read_text().splitlines()
    return run
