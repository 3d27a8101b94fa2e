"""The syntax of one settings file."""
import pytest

from support.sysfs import ACTIVE

CLEAN = """\
[Gate]
InfiniBand=required
Timeout=90s
Wait=yes
[Require rails]
Product=Big Box*
Ports=mlx5_0 mlx5_1
MinPorts=all
MinRate=200
"""
MIB = 1 << 20


@pytest.mark.parametrize("old, new", [
    ("\n", "\r\n"), ("[Gate]", "\ufeff[Gate]"), ("=", " = "), ("=", "\t=\t"), ("\n", " \t\n  "), ("\n", "\n\n"),
    ("\n", "\n# a comment\n; another\n"), ("200\n", "200"), ("MinRate", "minrate"), ("Timeout", "TIMEOUT"),
    ("[Gate]", "[gate]"), ("[Require rails]", "[ REQUIRE  rails ]"), ("required", "Required"), ("=all", "=ALL"),
    ("yes", "True"), ("yes", "on"), ("yes", "1"), ("90s", '"90s"'), ("Big Box*", '"Big Box*"'),
    ("Big Box*", "'Big Box*'"), ("mlx5_0 mlx5_1", '"mlx5_0 mlx5_1"'), ("mlx5_0 mlx5_1", '"mlx5_0" "mlx5_1"'),
    (" mlx5_1", ",mlx5_1"), (" mlx5_1", ", mlx5_1,"), (" mlx5_1", " \\\n   mlx5_1"), (" mlx5_1", " \\\r\n mlx5_1"),
    (" mlx5_1", " \\\n# a comment\n mlx5_1"), (" mlx5_1", "\nPorts=mlx5_1"), ("200", "200G"), ("200", "200 Gb/s"),
    ("200", "hdr"), ("90s", "90"), ("90s", "1min 30s"), ("MinRate", "[Gate]\n[Require rails]\nMinRate"),
])
def test_file_as_people_save_it_means_the_same(ib, tree, config, old, new):
    tree.product("Big Box 2")
    tree.rails(ACTIVE, {**ACTIVE, "rate": "100 Gb/sec (2X HDR)"}, ACTIVE)
    config.write_bytes(CLEAN.replace(old, new).encode())
    report = ib.check()
    assert report["groups"] == [{"name": "rails", "ready_ports": 1, "wanted_ports": 2, "reason": "slow-link"}]
    assert "below 200" in report["message"]


@pytest.mark.parametrize("text, line, words", [
    ("[Require]\n\nMinRat=200", 3, ["MinRat", "MinRate"]),
    ("[Gate]\r\nTimout=5\r\n", 2, ["Timeout"]),
    ("[Gate]\nMinRate=200", 2, ["MinRate", "[Require]"]),
    ("[Requires]\nMinRate=200", 1, ["Require"]),
    ("[Gate\nTimeout=5", 1, []),
    ("[Gate extra]\nTimeout=5", 1, []),
    ("Timeout=5", 1, ["[Gate]"]),
    ("[Gate]\nTimeout 5", 2, ["="]),
    ("[Gate]\nTimeout=soon", 2, ["soon", "expected"]),
    ("[Gate]\nTimeout=5 # seconds", 2, ["Timeout"]),
    ("[Gate]\nInfiniBand=yes", 2, ["auto", "required", "off"]),
    ("[Require]\nPorts=mlx5_0 # the rail", 2, ["Ports"]),
    ("[Require]\nPorts=a \\\n b\nMinPorts=x", 4, ["MinPorts", "all"]),
    ("[Require]\nMinRate=fast\nMinRate=200", 2, ["fast"]),
    ('[Require]\nPorts="mlx5_0', 2, []),
    ("[Require]\nHost=another-host\nMinRat=200", 3, ["MinRate"]),
    ("[Require]\nWhen=boot\nMinRate=fast", 3, ["fast"]),
    ("[Gate]\nTimeout=5\0s", 2, []),
    ("[Gate]\nTime\x1b[31mout=5", 2, []),
])
def test_mistake_is_never_skipped(ib, config, text, line, words):
    config.write_text(text)
    result = ib.run("--check")
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(f"{config}:{line}: ") and result.err.removesuffix("\n").isprintable()
    assert [word for word in words if word not in result.err] == [], result.err


def test_the_gate_tells_systemd_of_the_mistake(ib, config, notify):
    config.write_text("[Gate]\nTimout=5")
    assert ib.run(env=notify.env).code == 2
    assert not notify.ready() and notify.statuses()[-1].startswith(f"{config}:2: ")


@pytest.mark.parametrize("path", ["/no/such/file", "/", "/dev/zero"])
def test_file_that_cannot_be_read(ib, path):
    result = ib.run("--check", f"--config={path}")
    assert result.code == 2 and result.err.startswith(path + ":")


@pytest.mark.parametrize("size, code", [(MIB, 0), (MIB + 1, 2)])
def test_size_limit(ib, config, size, code):
    config.write_text(("# padding\n" * MIB)[:size])
    result = ib.run("--check")
    assert result.code == code and ("1 MiB" in result.err) == (code == 2)


@pytest.mark.parametrize("head, piece, code", [
    ("[Gate]\n", "Ignore=a{}\n", 0), ("[Gate]\nIgnore=", "a{} \\\n", 0), ("", "[Require g{}]\nMinRate=1\n", 0),
    ("[Gate]\n", "k{}", 2),
], ids=["lines", "one continued line", "sections", "one word"])
def test_large_file_within_the_limit_does_not_hang(ib, tree, config, head, piece, code):
    tree.rails(ACTIVE)
    config.write_text(head + "".join(piece.format(index) for index in range(10_000)) + "\n")
    result = ib.run("--check", "--timeout=30s")
    assert result.code == code and len(result.err) < 1000


@pytest.mark.parametrize("text, key, value", [
    ("MinRate=100\nMinRate=200", "MinRate", "200"),
    ("MinRate=100\nMinRate=", "MinRate", ""),
    ("MinPorts=4\nMinPorts=", "MinPorts", "1"),
    ("Ports=a\n[Require]\nPorts=b", "Ports", "a b"),
    ("Ports=a\nPorts=\nPorts=b", "Ports", "b"),
    ("Ports=a", "MinPorts", "all"),
])
def test_repeated_keys(ib, config, text, key, value):
    config.write_text("[Require]\n" + text)
    assert ib.settings()["Require"][key] == value


@pytest.mark.parametrize("flags, expected", [
    ([], "auto"), (["--min-rate=200"], "auto"), (["--min-ports=all"], "auto"), (["--min-ports=1"], "required"),
    (["--ports=mlx5_*"], "required"), (["--ports=mlx5_*", "--infiniband=auto"], "auto"),
])
def test_naming_ports_makes_infiniband_required(ib, flags, expected):
    assert ib.settings(*flags)["Gate"]["InfiniBand"] == expected
    assert ib.outcome(*flags) == ("no-infiniband" if expected == "auto" else "no-adapter")
