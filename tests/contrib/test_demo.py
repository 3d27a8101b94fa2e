"""The README's first command."""
import re
from pathlib import Path

from support.process import run


def test_the_demo_tells_a_bring_up_and_then_a_pulled_cable(binary):
    result = run([Path(__file__).parents[2] / "tools/demo"], {"IB_READY": str(binary), "PAUSE": "0.1"})
    assert result.code == 0, result.err
    assert re.findall(r"^([a-z-]+): ", result.out, re.MULTILINE) == ["ready"] * 2 + ["no-link"] * 3
    assert re.findall(r"\(exit status (\d)\)", result.err) == ["0", "1", "1"]
