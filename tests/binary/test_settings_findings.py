"""Settings that would silently require too little: mistyped conditions, empty files, and --from-host on a sick host."""
import pytest

from support.sysfs import ACTIVE, ETHERNET, POLLING

SLOW = {**ACTIVE, "rate": "50 Gb/sec (1X HDR)"}
DROP_IN = "/etc/ib-ready.conf.d/50-rails.conf"


def findings(cli, *flags):
    result = cli.run("--check-config", "--json", *flags)
    found = result.json()["findings"]
    assert result.code == (1 if found else 0), result
    return found


@pytest.mark.parametrize("value, product, matches", [
    ("DGX H100, DGX A100", "DGX H100", True), ("DGX H100, DGX A100", "DGX A100", True),
    ("DGX H100,DGX A*", "DGX A100", True), ("DGX H100, DGX A100", "DGX B200", False),
    # Commas that belong to a name.
    ("VMware7,1", "VMware7,1", True), ("VMware7,1", "VMware7", False), ("Acme, Inc. X1", "Acme, Inc. X1", True),
    ("Standard PC (Q35 + ICH9, 2009), DGX H100", "Standard PC (Q35 + ICH9, 2009)", True),
    ("Acme,*", "DGX H100", False)])
def test_products_on_one_line(ib, tree, config, value, product, matches):
    tree.rails(ACTIVE)
    tree.product(product)
    config.write_text(f"[Require rails]\nProduct={value}\nMinPorts=2\n")
    assert ib.outcome() == ("too-few-ports" if matches else "ready")


@pytest.mark.parametrize("hosts", [[], ["--host=gpu[001-064]"]], ids=["alone", "with-hosts"])
@pytest.mark.parametrize("value, cure", [("gpu001-064", "write gpu[001-064]"), ("gpu [001-064]", "remove the space")])
def test_a_mistyped_range_is_a_finding(ib, config, value, cure, hosts):
    config.write_text(f"[Require rails]\nHost={value}\nMinPorts=8\n")
    assert any(cure in finding and finding.startswith(f"{config}:") for finding in findings(ib, *hosts))


@pytest.mark.parametrize("value, cure", [("gpu001-064", "write gpu[001-064]"), ("gpu [001-064]", "remove the space")])
def test_a_host_that_a_mistyped_range_misses_warns(sandbox, tree, value, cure):
    tree.add("ibrail0", ACTIVE)
    sandbox.write(DROP_IN, f"[Require rails]\nHost={value}\nMinPorts=8\n")
    result = sandbox.cli(host="gpu007").run("--check")
    assert result.code == 0 and cure in result.err


@pytest.mark.parametrize("value, hosts", [("rack1-12", []), ("node12-03", []), ("gpu[001-064]", []),
                                          ("gpu01-04", ["--host=gpu01-04,gpu02"])])
def test_a_real_name_with_a_dash_is_no_finding(ib, config, value, hosts):
    config.write_text(f"[Require rails]\nHost={value}\nMinPorts=8\n")
    assert findings(ib, *hosts) == []


@pytest.mark.parametrize("text", ["", "\n \n"])
def test_an_empty_drop_in_is_a_finding_and_fails_no_host(sandbox, tree, text):
    tree.add("ibrail0", ACTIVE)
    sandbox.write(DROP_IN, text)
    [finding] = findings(sandbox.cli())
    assert finding.startswith(f"{DROP_IN}:") and "empty" in finding
    assert sandbox.cli().outcome() == "ready"


def test_the_file_that_a_failed_from_host_leaves_is_a_finding(ib, tree, tmp_path):
    tree.rails(POLLING)
    pinned = tmp_path / "pinned.conf"
    with pinned.open("w") as file:
        assert ib.run("--print-config", "--from-host", stdout=file).code == 1
    assert [finding for finding in findings(ib, f"--config={pinned}") if "empty" in finding]


def test_files_that_are_empty_on_purpose_are_no_finding(sandbox):
    sandbox.write("/etc/ib-ready.conf", "")
    sandbox.write("/etc/ib-ready.conf.d/notes.conf", "# Nothing yet.\n")
    sandbox.write("/usr/lib/ib-ready.conf.d/50-rails.conf", "[Require]\nMinPorts=8\n")
    sandbox.write(DROP_IN, "")
    assert findings(sandbox.cli()) == []


@pytest.fixture
def root(sandbox, tree):
    tree.product("DGX H100")
    tree.rails(ACTIVE, ACTIVE, stem="ibrail")
    cli = sandbox.cli()
    assert cli.outcome() == "ready"
    return cli


def pin_warnings(cli, *flags):
    """Standard error of --from-host, which must still print a drop-in for what is left."""
    result = cli.run("--print-config", "--from-host", *flags)
    assert result.code == 0 and "[Require" in result.out, result
    return result.err


def test_from_host_is_silent_on_a_healthy_host(root):
    assert pin_warnings(root) == pin_warnings(root, "--ports=ibrail1") == ""


@pytest.mark.parametrize("reboots", [False, True], ids=["same-boot", "next-boot"])
@pytest.mark.parametrize("harm, words", [
    (lambda tree: tree.set("ibrail1", POLLING), ["ibrail1:1", "has worked before"]),
    (lambda tree: tree.set("ibrail1", SLOW), ["ibrail1:1", "50 Gb/s", "earlier 200 Gb/s"]),
    (lambda tree: tree.set("ibrail1", ETHERNET), ["ibrail1:1"]),
    (lambda tree: tree.unplug("ibrail1"), ["ibrail1:1"]),
    (lambda tree: tree.unbind("ibrail1"), ["0000:11:00.0"]),
], ids=["down", "slow", "ethernet", "gone", "unbound"])
def test_from_host_tells_what_the_host_has_lost(root, sandbox, tree, harm, words, reboots):
    if reboots:
        sandbox.reboot()
    harm(tree)
    [warning] = pin_warnings(root).splitlines()
    assert all(word in warning for word in words), warning
    assert pin_warnings(root, "--ports=ibrail0") == ""


@pytest.mark.parametrize("port", [POLLING, SLOW], ids=["down", "slow"])
def test_from_host_without_a_record_tells_of_a_port_that_falls_behind(ib, tree, port):
    tree.product("DGX H100")
    tree.rails(ACTIVE, port)
    assert "mlx5_1:1" in pin_warnings(ib)


@pytest.mark.parametrize("item", ["ibrial1", "ibrail1:2", "pci:0000:99:00.0"])
def test_from_host_tells_of_an_item_that_matches_nothing(root, item):
    [warning] = pin_warnings(root, f"--ports=ibrail0,{item}").splitlines()
    assert item in warning
