"""What units/leftovers says about Slurm when the package is removed."""
import pytest

from contrib.node import NO_SM


@pytest.fixture
def leftovers(node):
    def run():
        result = node.run(node.root / "libexec/leftovers", SLURMD_NODENAME=None)
        assert (result.code, result.err, node.updates) == (0, "", [])
        return result.out
    return run


def test_it_tells_of_its_own_drain_and_of_no_other(node, leftovers):
    node.set("IDLE+DRAIN", NO_SM)
    assert "run: scontrol update NodeName=n7 State=UNDRAIN" in leftovers()
    node.set("IDLE+DRAIN", "bad DIMM")
    assert leftovers() == ""


@pytest.mark.parametrize("key", ["Prolog", "Prolog[1]"])
def test_it_tells_of_the_prolog(node, leftovers, key):
    node.change(config={key: str(node.prolog)})
    assert "take slurm-prolog out of slurm.conf" in leftovers()


def test_it_says_so_if_slurm_cannot_be_asked(node, leftovers):
    node.trouble("refuse", "sinfo")
    assert "Slurm cannot show n7" in leftovers()


def test_without_slurmd_it_does_not_ask_slurm(node, leftovers):
    node.change(units={"slurmd.service": {"LoadState": "not-found"}})
    assert leftovers() == ""
    assert [call.split()[0] for call in node.calls] == ["systemctl"]
