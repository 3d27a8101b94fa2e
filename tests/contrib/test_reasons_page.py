"""docs/reasons.md is generated from src/model/reasons.ini, and must be up to date."""
import sys
from pathlib import Path

from support.process import run

PROJECT = Path(__file__).parents[2]
UPDATE = "python3 tools/reasons.py src/model/reasons.ini markdown >docs/reasons.md"


def test_the_page_is_up_to_date():
    result = run([sys.executable, PROJECT / "tools/reasons.py", PROJECT / "src/model/reasons.ini", "markdown"])
    assert (result.code, result.err) == (0, "")
    assert (PROJECT / "docs/reasons.md").read_text() == result.out, f"the page is stale; run: {UPDATE}"
