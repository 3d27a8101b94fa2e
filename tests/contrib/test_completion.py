import re

import pytest

from support.process import run

DRIVER = """
source "$1"
COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
_ib_ready "$2"
for word in "${COMPREPLY[@]}"; do echo "$word"; done
"""


@pytest.fixture
def complete(contrib, binary, tmp_path):
    """Takes the words as bash splits them, and returns what is offered for the last."""
    def offers(*words):
        result = run(["bash", "-c", DRIVER, "bash", contrib / "ib-ready.bash", binary, *words], cwd=tmp_path)
        assert (result.code, result.err) == (0, "")
        return result.out.splitlines()
    return offers


def test_every_flag_that_the_help_names_is_offered(complete, binary):
    named = set(re.findall(r"--[a-z][a-z-]*", run([binary, "--help"]).out))
    assert {flag.rstrip("=") for flag in complete("")} == named


@pytest.mark.parametrize("words, offered", [
    (["--che"], ["--check", "--check-config"]),
    (["--check", "--min-po"], ["--min-ports="]),
    (["--format", "="], ["text", "json", "nagios", "prometheus"]),
    (["--format", "=", "n"], ["nagios"]),
    (["--format", "j"], ["json"]),
    (["--format", "=", "json", "--qu"], ["--quiet"]),
    (["--live-sm", "--qu"], ["--quiet"]),
    (["--timeout", "="], []),
])
def test_offers(complete, words, offered):
    assert complete(*words) == offered


def test_paths(complete, tmp_path):
    (tmp_path / "a folder").mkdir()
    (tmp_path / "a.conf").touch()
    assert sorted(complete("--config", "=", "a")) == ["a folder", "a.conf"]
    assert complete("--sysfs-root", "=", "a") == ["a folder"]


@pytest.mark.parametrize("flag", ["--format", "--infiniband", "--when", "--wait", "--min-rate", "--min-mtu",
                                  "--min-ports", "--min-pcie"])
def test_every_offered_value_is_accepted(complete, binary, flags, flag):
    values = complete(flag, "=")
    assert values
    for value in values:
        assert run([binary, "--check", *flags, f"{flag}={value}"]).code in (0, 1), value
