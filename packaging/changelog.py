"""Prints the newest release of CHANGELOG.md as the changelog entry of a package. It runs on Python 3.6 too.

    changelog.py CHANGELOG.md deb|rpm VERSION MAINTAINER
"""
import email.utils
import re
import sys
import textwrap
from datetime import datetime, timezone
from pathlib import Path
from typing import List, NamedTuple


class Release(NamedTuple):
    version: str
    date: datetime
    summary: List[str]


def plain_text(markdown: str) -> str:
    without_links = re.sub(r"\[([^][]*)\]\([^)]*\)", r"\1", markdown)
    return " ".join(without_links.replace("`", "").split())


def newest_release(changelog: str, version: str) -> Release:
    """The summary is the list between the release's heading and the next heading."""
    section = re.search(r"(?ms)^## ([^\n]*)(.*?)(?=^#|\Z)", changelog)
    heading = section[1].strip() if section else ""
    dated = re.fullmatch(re.escape(version) + r" - (\d{4}-\d\d-\d\d)", heading)
    if not section or not dated:
        found = f"but it is '## {heading}'" if section else "but there is none"
        raise ValueError(f"meson.build has version {version}, so the newest heading must be "
                         f"'## {version} - YYYY-MM-DD', {found}")
    try:
        date = datetime.strptime(dated[1], "%Y-%m-%d").replace(tzinfo=timezone.utc)
    except ValueError:
        raise ValueError(f"'## {heading}' has an invalid date") from None
    summary = [plain_text(item) for item in re.findall(r"(?m)^- (.*(?:\n +\S.*)*)", section[2])]
    if not summary:
        raise ValueError(f"'## {heading}' must be followed by a list that sums up the release")
    return Release(version, date, summary)


def bullets(release: Release, bullet: str) -> str:
    return "\n".join(textwrap.fill(item, 79, initial_indent=bullet, subsequent_indent=" " * len(bullet),
                                   break_on_hyphens=False, break_long_words=False) for item in release.summary)


def deb_entry(release: Release, maintainer: str) -> str:
    return (f"ib-ready ({release.version}) unstable; urgency=medium\n\n{bullets(release, '  * ')}\n\n"
            f" -- {maintainer}  {email.utils.format_datetime(release.date)}\n")


def rpm_entry(release: Release, maintainer: str) -> str:
    entry = f"* {release.date:%a %b %d %Y} {maintainer} - {release.version}-1\n{bullets(release, '- ')}\n"
    # rpm expands macros in the changelog too.
    return entry.replace("%", "%%")


def main(source: str, kind: str, version: str, maintainer: str) -> None:
    try:
        release = newest_release(Path(source).read_text("utf-8"), version)
    except ValueError as error:
        sys.exit(f"{source}: {error}")
    entry = {"deb": deb_entry, "rpm": rpm_entry}[kind]
    sys.stdout.buffer.write(entry(release, maintainer).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
