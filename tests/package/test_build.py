"""What tools/package does around the compile: it runs the tests, and writes the changelog entry."""
import gzip
import re
from pathlib import Path

import pytest

from support.process import run

VERSION = re.search(r"(?m)^  version: '(.*)',$", (Path(__file__).parents[2] / "meson.build").read_text())[1]

CHANGELOG = f"""\
# Changes

## {VERSION} - 2024-02-29

- Set `MinPorts=1` as
  [the guide](docs/guide.md) says.
- 100% of %{{name}} is kept.

### Details

- This is no part of the summary.

## 0.1.0 - 2020-01-01

- This is an old release.
"""


@pytest.fixture(params=["deb", "rpm"])
def kind(request):
    return request.param


@pytest.fixture
def build(stub_project, kind, portable, monkeypatch):
    if portable:
        pytest.skip("the run without --portable covers this")
    monkeypatch.delenv("DEB_BUILD_OPTIONS", raising=False)
    return lambda *flags, **env: run([stub_project / "tools/package", kind, *flags], env, timeout=600)


def test_the_build_of_the_deb_has_passed_meson_test(deb, portable):
    """`tools/portability el8` checks the same for the RPM, since it builds the RPM from source."""
    passed = re.findall(r"(?m)^ *\d+/\d+ (\S+) +OK ", Path(deb).with_name("deb.log").read_text())
    assert set(passed) == (set() if portable else {"unit", "simulation", "binary"})


def test_a_failed_test_fails_the_build_unless_the_tests_are_left_out(build, kind, stub_project):
    (stub_project / "tests/meson.build").write_text("test('broken', find_program('false'))")
    untested = build("--no-tests")
    assert untested.code == 0, untested.err
    # The untested package is current, but this caller wants the tests.
    tested = build()
    assert tested.code == 1 and re.search(r"1/1 broken +FAIL", tested.err), tested.err
    if kind == "deb":
        assert build(DEB_BUILD_OPTIONS="parallel=1 nocheck").code == 0


@pytest.mark.parametrize("kind", ["deb"])
def test_a_tested_deb_is_not_built_again(build):
    assert "Building" in build().err
    for flags in [], ["--no-tests"]:
        again = build(*flags)
        assert (again.code, again.err) == (0, "")


def test_the_changelog_entry_is_the_summary_of_the_newest_release(build, kind, stub_project, tmp_path):
    (stub_project / "CHANGELOG.md").write_text(CHANGELOG)
    built = build("--no-tests")
    assert built.code == 0, built.err
    package = built.out.strip()
    if kind == "deb":
        assert run(["dpkg-deb", "--extract", package, tmp_path / "root"]).code == 0
        entry = gzip.decompress((tmp_path / "root/usr/share/doc/ib-ready/changelog.gz").read_bytes()).decode()
        expected = (f"ib-ready ({VERSION}) unstable; urgency=medium\n\n  * Set MinPorts=1 as the guide says.\n"
                    "  * 100% of %{name} is kept.\n\n -- MAINTAINER  Thu, 29 Feb 2024 00:00:00 +0000")
    else:
        entry = run(["rpm", f"--dbpath={tmp_path}/db", "--query", "--package", "--changelog", package],
                    {"TZ": "UTC", "LC_ALL": "C"}).out
        expected = (f"* Thu Feb 29 2024 MAINTAINER - {VERSION}-1\n- Set MinPorts=1 as the guide says.\n"
                    "- 100% of %{name} is kept.")
    maintainer = re.search("Maintainer: (.*)", (stub_project / "packaging/debian/control").read_text())[1]
    assert entry.strip() == expected.replace("MAINTAINER", maintainer)


@pytest.mark.parametrize("text, complaint", [
    (f"## Unreleased\n\n- New.\n\n{CHANGELOG}", f"must be '## {VERSION} - YYYY-MM-DD', but it is '## Unreleased'"),
    ("## 0.1.0 - 2020-01-01\n\n- Old.\n", f"meson.build has version {VERSION}"),
    ("# Changes\n", "but there is none"),
    (f"## {VERSION} - 2023-02-29\n\n- New.\n", "has an invalid date"),
    (f"## {VERSION} - 2024-02-29\n\n### Details\n\n- New.\n", "must be followed by a list"),
], ids=["unreleased", "other version", "no release", "invalid date", "no summary"])
def test_an_invalid_changelog_fails_the_build(build, stub_project, text, complaint):
    (stub_project / "CHANGELOG.md").write_text(text)
    result = build()
    assert (result.code, result.out) == (1, "")
    assert result.err.startswith("CHANGELOG.md: ") and complaint in result.err
