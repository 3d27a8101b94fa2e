"""Time spans mean what they mean to systemd."""
import re

import pytest

from support.process import run


def systemd_microseconds(span):
    result = run(["systemd-analyze", "timespan", "--", span])
    return int(re.search(r"s: (\d+)", result.out)[1]) if result.code == 0 else None


@pytest.mark.needs_program("systemd-analyze")
@pytest.mark.parametrize("span", [
    "90", "90s", "1min 30s", "1min30s", "1m30", "1.5min", "0.25", ".5s", " 5 s ", "+5s", "2 h", "2hours", "1hr",
    "1 minute 1 second", "5sec 5sec", "300ms20s 5day", "48hr", "1y 12month", "1M", "2w", "1 week 2 days", "55s500ms",
    "10msec", "1000us", "1000usec", "1000\u00b5s", "1000\u03bcs", "1.0000019s", "12.34 .56", "1 2", "007",
    "soon", "s", "-1", "-0", "5.", "5.s", "1.2.3", "1,5s", "1e3", "0x10", "5 parsecs", "1:30", "5ns", "5s,",
    "infinity 5s", "1min -5s", "99999999999999999999", "600000y",
])
def test_agrees_with_systemd_analyze(ib, span):
    # A host without ports has nothing to wait for, and still prints the window as a number.
    result = ib.run("--counters", "--json", f"--window={span}")
    microseconds = None if result.code == 2 else round(result.json()["window_seconds"] * 1e6)
    assert microseconds == systemd_microseconds(span)
    assert (ib.run("--print-config", f"--timeout={span}").code == 2) == (microseconds is None)
