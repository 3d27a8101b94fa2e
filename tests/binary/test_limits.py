"""Settings that are too large are refused at once, and the largest that are not are judged quickly."""
import re

import pytest

from support.sysfs import ACTIVE, POLLING

GLOB_KEYS = ["[Require]\nPorts", "[Gate]\nIgnore", "[Require]\nHost", "[Require]\nProduct", "[Require]\nNeighbor"]
GLOBS = {"brackets": "[" * 128 + "]" * 128, "stars": "*?" * 127 + "*x"}


def items(pattern, count):
    return " ".join(pattern.format(number) for number in range(1, count + 1))


def groups(count, lines):
    return "".join(f"[Require g{number}]\n{lines}\n" for number in range(count))


# The limit, and settings with that many of what it counts.
COUNTS = {
    "Ports": (16384, lambda count: "[Require]\nPorts=" + items("[" * 20 + "]" * 20 + "*_{}", count)),
    "Ports and Ignore": (16384, lambda count: f"[Gate]\nIgnore={items('spare{}', count - 1)}\n[Require]\nPorts=mlx5_*"),
    "PKey": (16384, lambda count: "[Require]\nPKey=" + items("{:#x}", count)),
    "Interface": (1024, lambda count: "[Require]\nInterface=" + items("ib{}:carrier", count)),
    "Reach": (1024, lambda count: "[Require]\nPorts=mlx5_1\nReach=" + items("{}", count)),
    "two groups": (16384, lambda count: f"[Require a]\nPKey=0x1\n[Require b]\nPKey={items('{:#x}', count - 1)}"),
    "groups": (16384, lambda count: groups(count, "Ports=mlx5_*")),
}


@pytest.fixture(autouse=True)
def host(tree):
    """With a pending adapter, of which each glob is asked whether it could match. No query can leave mlx5_1."""
    tree.rails(ACTIVE, POLLING)
    tree.function("0000:77:00.0")
    tree.product("x" * 60)


@pytest.fixture
def refuses(ib, config):
    def assert_refused(limit, settings, *flags):
        config.write_text(settings)
        result = ib.run("--timeout=1s", *flags)
        assert result.code == 2 and re.search(rf"\b{limit}\b", result.err.replace(str(config), ""))
        assert result.seconds < 3
    return assert_refused


@pytest.fixture
def judges(ib, config):
    def assert_judged(settings):
        config.write_text(settings)
        result = ib.run("--check")
        assert result.code in (0, 1) and not result.out.startswith("stalled: ") and result.seconds < 4
    return assert_judged


@pytest.mark.parametrize("key", GLOB_KEYS, ids=lambda key: key.split()[1])
@pytest.mark.parametrize("glob", GLOBS)
def test_glob(tree, judges, refuses, key, glob):
    tree.set("mlx5_0", POLLING)
    judges(f"{key}={GLOBS[glob]}")
    refuses(256, f"{key}={GLOBS[glob]}x")


def test_glob_in_a_flag_or_for_another_host(refuses):
    refuses(256, "", "--ports=pci:" + "?" * 300)
    refuses(256, "[Require]\nHost=elsewhere\nPorts=" + "x" * 257)


def test_huge_glob(refuses):
    refuses("(256|4096)", "[Require]\nPorts=" + "[" * 10000 + "]" * 10000)


def test_longest_value(judges, refuses):
    judges("[Gate]\nMKeyFile=" + "/x" * 2048)
    refuses(4096, "[Gate]\nMKeyFile=" + "/x" * 2048 + "x")


@pytest.mark.parametrize("settings, flags", [
    ("[Gate]\nSettle=" + "1us " * 1025, []), ("[Require]\nInterface=ib0 ib1" + ":carrier" * 512, []),
    ("", ["--node-name-map=" + "x" * 4097]),
], ids=["span", "item", "flag"])
def test_other_long_values(refuses, settings, flags):
    refuses(4096, settings, *flags)


@pytest.mark.parametrize("kind", COUNTS)
@pytest.mark.no_sanitizer
@pytest.mark.no_qemu("its bound on time is for native code")
def test_most_of_a_kind(judges, kind):
    limit, settings = COUNTS[kind]
    judges(settings(limit))


@pytest.mark.parametrize("kind", COUNTS)
@pytest.mark.no_sanitizer
@pytest.mark.no_qemu("its bound on time is for native code")
def test_one_too_many(refuses, kind):
    limit, settings = COUNTS[kind]
    refuses(limit, settings(limit + 1))


@pytest.mark.no_sanitizer
def test_only_what_is_in_force_counts(judges):
    judges(groups(16385, "Host=elsewhere\nPorts=a b\nPKey=0x1"))
