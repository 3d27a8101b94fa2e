"""The manual that the packages install. An administrator reads it on a node, without the source."""
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

PROJECT = Path(__file__).parents[2]
PAGES = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "COPYING", "docs/*.md", "man/*.scd"]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def links(page):
    """The relative targets of inline links and of link definitions."""
    text = re.sub(r"`[^`]*`", "", prose(page))
    targets = re.findall(r"\]\(\s*([^)\s]+)", text) + re.findall(r"(?m)^\[[^]]+\]: +(\S+)", text)
    return [unquote(target) for target in targets if not re.match(r"[a-z]+:", target)]


def anchors(page):
    """The anchors that GitHub gives to the headings. A heading that is repeated gets a number."""
    headings = re.findall(r"(?m)^#+ +(.*\S)", prose(page)) if page.suffix == ".md" else []
    names = Counter(re.sub(r"\]\([^)]*\)|[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)
    return {f"{name}-{number}" if number else name for name, count in names.items() for number in range(count)}


def is_alive(link, page, manual):
    name, _, anchor = link.partition("#")
    target = (page.parent / name).resolve() if name else page
    return target.is_relative_to(manual) and target.exists() and (not anchor or anchor in anchors(target))


def dead_links(manual):
    return [f"{page.relative_to(manual)}: {link}" for page in sorted(manual.rglob("*.md")) for link in links(page)
            if not is_alive(link, page, manual)]


@pytest.fixture
def manual(unpacked):
    return (unpacked / "usr/share/doc/ib-ready").resolve()


def test_each_page_is_installed_uncompressed_and_in_the_layout_of_the_repository(manual):
    pages = [page.relative_to(PROJECT) for pattern in PAGES for page in PROJECT.glob(pattern)]
    assert [str(page) for page in pages if not (manual / page).is_file()] == []


def test_the_source_of_the_man_page_has_the_reasons(manual):
    source = (manual / "man/ib-ready.8.scd").read_text()
    assert "\n*no-sm*\n" in source and "@reasons@" not in source


def test_no_link_is_dead(manual):
    assert links(manual / "README.md")
    dead = dead_links(manual)
    assert not dead, "\n".join(dead)


def test_the_search_for_dead_links_finds_each_kind(tmp_path):
    (tmp_path / "a.md").write_text("# Use `--check`, twice\n# Use `--check`, twice\n```sh\n# Comment\n[a](code)\n```\n"
                                   "[a](#use---check-twice) [a](a.md#use---check-twice-1) [a](https://example.org)\n"
                                   "[two\nlines](b.md) [a](#comment) [a](a.md#use) [a](..)\n\n[name]: c.md\n")
    dead = ["b.md", "#comment", "a.md#use", "..", "c.md"]
    assert dead_links(tmp_path.resolve()) == [f"a.md: {link}" for link in dead]
