"""Waiting on conditions, so that a loaded machine makes tests slow and not flaky."""
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 30.0
# How late a run may end: room for a loaded machine and a sanitizer.
SLACK = 1.0


def until(condition: Callable[[], T], describe: Callable[[], object] = lambda: "") -> T:
    """Returns the first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up after {PATIENCE:.0f} s: {describe()}"
        time.sleep(0.005)
    return value
