"""The files of contrib/, set up as Meson installs them."""
import contextlib
from pathlib import Path

import pytest

pytest.register_assert_rewrite("contrib.node")

from contrib.node import Node, write_script  # noqa: E402


@pytest.fixture(scope="session")
def contrib():
    return Path(__file__).parents[2] / "contrib"


@pytest.fixture
def script(tmp_path):
    return lambda name, text: write_script(tmp_path / name, text)


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "site.conf"
    path.touch()
    return path


@pytest.fixture
def flags(tree, config):
    """Keep ib-ready off this host's adapters, settings and records."""
    return [tree.flag, f"--config={config}"]


@pytest.fixture
def node(tmp_path, binary, flags):
    with contextlib.closing(Node(tmp_path / "node", [binary, *flags])) as node:
        yield node


@pytest.fixture(params=["20.11", "22.05"])
def each_release(request, node):
    node.change(release=request.param)
    return request.param
