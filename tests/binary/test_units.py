"""Units= and --unit: what a held unit waits for."""
import pytest

from support.sysfs import ACTIVE, POLLING

RAILS = "[Require rails]\nPorts=mlx5_0\n"
STORAGE = "[Require storage]\nPorts=mlx5_1\n"


@pytest.fixture(autouse=True)
def dead_rail(tree):
    tree.rails(POLLING, ACTIVE)


@pytest.mark.parametrize("unit, outcome", [("mnt-home.mount", "ready"), ("lnet.service", "ready"), ("lnet", "ready"),
                                           (r"a\x2db.mount", "ready"), ("slurmd.service", "no-link")])
def test_a_unit_goes_by_the_groups_that_name_it_or_else_by_all(ib, config, unit, outcome):
    config.write_text(RAILS + STORAGE + "Units=mnt-home.mount, lnet\nUnits=a\\x2db.mount\n")
    assert (ib.outcome(f"--unit={unit}"), ib.outcome()) == (outcome, "no-link")


@pytest.mark.parametrize("lines, outcome", [
    ("When=check", "ready"), ("When=check\nUnits=slurmd", "ready"), ("When=boot", "ready"),
    ("When=boot\nUnits=slurmd", "no-link"), ("Units=other", "no-link")])
def test_which_groups_hold_a_unit(ib, config, lines, outcome):
    config.write_text(f"{STORAGE}{RAILS}{lines}\n")
    assert ib.outcome("--unit=slurmd.service") == outcome


def test_hardware_that_another_group_names_is_still_required(ib, config, tree):
    config.write_text(RAILS + "[Require storage]\nUnits=lnet\n")
    tree.unplug("mlx5_0")
    tree.unplug("mlx5_1")
    assert ib.outcome("--unit=lnet") == "no-adapter"


@pytest.mark.parametrize("flags, message", [(["--check", "--unit=/mnt/home"], "mnt-home.mount"),
                                            (["--unit=lnet"], "needs --check"),
                                            (["--check", "--unit=lnet", "--min-ports=2"], "would void --min-ports")])
def test_mistakes(ib, config, flags, message):
    config.write_text(STORAGE + "Units=lnet\n")
    result = ib.run(*flags)
    assert result.code == 2 and message in result.err


def test_a_units_verdict_is_not_the_hosts_metrics(ib, config, tmp_path):
    config.write_text(f"[Gate]\nTextfile={tmp_path}/ib.prom\n")
    assert ib.outcome("--unit=lnet") == "ready" and not (tmp_path / "ib.prom").exists()
