"""Flags."""
import re

import pytest

from support.process import run
from support.sysfs import ACTIVE


@pytest.mark.parametrize("flags", [
    "--bogus", "-x", "stray", "--chec", "--check=yes", "--timeout", "--timeout=soon", "--timeout=-1",
    "--timeout=99999999999999999999", "--infiniband=maybe", "--wait=perhaps", "--settle=x", "--format=xml",
    "--min-ports=many", "--min-ports=-1", "--min-ports=1.5", "--min-rate=fast", "--min-rate=-200", "--min-mtu=1500",
    "--pkey=0x10000", "--pkey=blue", "--ports=mlx5_0:x", "--ports=pci:zz", "--ports=guid:xyz", "--ignore=pci:",
    "--when=never", "--interface=ib0:bogus", "--interface=ib0:mtu=x", "--reach=0", "--full-pcie=2",
    "--interval=0 --monitor", "--hops=0 --links", "--hops=2", "--window=1s", "--window=x --counters", "--from-host",
    "--status --check", "--format=nagio", "--format=prometheus --counters", "--sysfs-root=", "--config=",
    "--sysfs-root=/no/such/tree", "--host=node1", "--product=x", "--timeout=a\nb",
    "--retry --status",
])
def test_bad_flag_gets_one_line_that_names_it(ib, tree, notify, flags):
    tree.rails(ACTIVE)
    words = flags.split(" ")
    result = ib.run(*words, env=notify.env)
    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1), result
    assert words[0].partition("=")[0] in result.err
    assert not notify.ready()


def test_mistyped_flag_gets_the_nearest(ib):
    assert "--min-rate" in ib.run("--minrate=200").err


def test_value_may_be_the_next_word(ib):
    assert ib.settings("--timeout", "7s", "--ports", "mlx5_0") == ib.settings("--timeout=7s", "--ports=mlx5_0")


@pytest.mark.parametrize("flag, pattern", [("--help", r"Usage: ib-ready"), ("--version", r"ib-ready \d+\.\d+\.\d+\n")])
def test_help_and_version_need_no_settings(binary, flag, pattern):
    result = run([binary, "--config=/no/such/file", flag])
    assert (result.code, result.err) == (0, "") and re.match(pattern, result.out)


def test_a_flag_that_the_files_would_void_is_refused(ib, config):
    config.write_text("[Require]\nWhen=boot\n")
    result = ib.run("--check", "--min-ports=8")
    assert result.code == 2 and result.err.startswith(f"{config}:2: When=boot would void --min-ports")
    assert ib.outcome("--min-ports=8", "--when=always") == "no-adapter"
