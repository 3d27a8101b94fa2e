"""Each test gets a fabric of its own."""
import subprocess

import pytest

from fabric.host import Host
from fabric.packet import GET
from fabric.simulator import Simulator
from fabric.tap import Tap
from fabric.topology import SMALL


@pytest.fixture
def cabling():
    """A test overrides this by parametrizing it."""
    return SMALL


@pytest.fixture
def simulator(tmp_path, cabling):
    with Simulator(tmp_path, cabling) as simulator:
        yield simulator


@pytest.fixture
def tap(simulator):
    """Holds every test to the two rules that keep ib-ready from changing a fabric."""
    with Tap(simulator.socket_name) as tap:
        yield tap
    assert [packet for packet in tap.sent if packet.method != GET] == []
    assert not tap.issm_opened


@pytest.fixture
def cold_host(binary, simulator, tap):
    """On a fabric where no subnet manager has ever run."""
    return Host(binary, simulator, tap)


@pytest.fixture
def host(cold_host, simulator):
    """On a fabric with a master on sm1."""
    simulator.start_sm(sm_priority=7)
    cold_host.refresh()
    return cold_host


@pytest.fixture
def with_etc(tmp_path):
    """Gives a wrapper for a command that sees these files, and no others, in /etc."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("files in /etc need a mount namespace, and `unshare -rm` is refused")

    def wrapper(files):
        for name, text in files.items():
            (tmp_path / "etc" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "etc" / name).write_text(text)
        return ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', tmp_path / "etc"]
    return wrapper
