"""The command line of units/hold. The VM scenarios test its steps under a real systemd."""
import pytest

from support.process import run


@pytest.mark.parametrize("arguments", [[], ["adopt"], ["chek", "slurmd.service"], ["check"], ["wait", ""],
                                       ["wait", "a.service", "b.service"]], ids=" ".join)
def test_an_unknown_step_or_a_missing_unit_is_refused(contrib, tmp_path, arguments):
    # With an empty folder as its PATH, the script cannot reach this host's systemd.
    result = run(["/bin/sh", contrib.parent / "units/hold.in", *arguments], {"PATH": str(tmp_path)})
    assert (result.code, result.out, result.err) == (2, "", "usage: hold wait|check|retry|release UNIT\n")
