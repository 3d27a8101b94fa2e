"""The files of contrib/, set up as Meson installs them."""
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def contrib():
    return Path(__file__).parents[2] / "contrib"


@pytest.fixture
def script(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path
    return write


@pytest.fixture
def install(contrib, binary, script):
    """Fills in a template for the real binary, or for a stand-in with the given shell code."""
    def fill(name, stand_in=None):
        program = script("stand-in/ib-ready", f"#!/bin/sh\n{stand_in}\n") if stand_in else binary
        return script(name, (contrib / f"{name}.in").read_text().replace("@bindir@/ib-ready", str(program)))
    return fill


@pytest.fixture
def flags(tree):
    """Keep ib-ready off this host's adapters and settings."""
    return [tree.flag, f"--config={os.devnull}"]
