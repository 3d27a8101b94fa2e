"""Compares output with what a release gave."""
from typing import Any


def cut_to(released: Any, now: Any) -> Any:
    """`now` without the keys that were added since. Where `released` has a type, any value of it will do."""
    if isinstance(released, dict) and isinstance(now, dict):
        return {key: cut_to(released[key], now[key]) for key in released if key in now}
    if isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        return [cut_to(*pair) for pair in zip(released, now)]
    if isinstance(released, bool) != isinstance(now, bool):
        return repr(now)  # Python takes True for 1, and JSON does not
    return released if isinstance(released, type) and isinstance(now, released) else now


def assert_kept(released: Any, now: Any) -> None:
    assert cut_to(released, now) == released
