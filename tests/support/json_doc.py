"""The keys that docs/json.md promises."""
import re
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parents[2] / "docs/json.md"


def section(title: str) -> str:
    return PAGE.read_text().split(f"\n## {title}\n")[1].split("\n## ")[0]


def names(text: str) -> set[str]:
    """The code spans that could be keys."""
    return {span for span in re.findall(r"`([^`]*)`", text) if re.fullmatch(r"[a-z_]+", span)}


def table(heading: str) -> dict[str, set[str]]:
    """The keys of the table whose first column has that heading, each with the names in its second column."""
    rows = PAGE.read_text().split(f"\n| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return {key: names(row.split("|")[2]) for row in rows for key in names(row.split("|")[1])}


def keys(value: Any) -> set[str]:
    """At any depth."""
    if isinstance(value, dict):
        return set(value) | keys(list(value.values()))
    return {key for item in value for key in keys(item)} if isinstance(value, list) else set()
