"""Prints the reasons as C++ or as docs/reasons.md, or puts them in place of @reasons@ in a template.
Meson runs this script, so it must work on Python 3.6 too.

    reasons.py REASONS.ini program|markdown
    reasons.py REASONS.ini manual|catalog TEMPLATE
"""
import configparser
import json
import re
import sys
import textwrap
from pathlib import Path
from typing import List

Reason = configparser.SectionProxy

PROGRAM = """\
// Generated from model/reasons.ini by tools/reasons.py.
#include "model/reason.hpp"

namespace ib_ready {{

{order}

static constexpr auto reason_texts = std::to_array<std::pair<std::string_view, std::string_view>>({{
{rows}
    {{"", ""}},
}});
static_assert(reason_texts.size() == static_cast<size_t>(Reason::none) + 1);

std::string_view reason_code(Reason reason) {{ return reason_texts.at(static_cast<size_t>(reason)).first; }}
std::string_view reason_advice(Reason reason) {{ return reason_texts.at(static_cast<size_t>(reason)).second; }}

}} // namespace ib_ready
"""

CATALOG_ENTRY = """\
# {code}
-- {id}
Subject: {subject}
Defined-By: ib-ready
Documentation: man:ib-ready(8)

{meaning}

{next_steps}"""

PAGE = """\
<!-- Generated from src/model/reasons.ini by tools/reasons.py. Do not edit this page. -->

# Why a host is not ready

When a host is not ready, ib-ready prints one line. The first word of the line is the _reason_, here `no-link`:

```console
$ ib-ready --check
no-link: mlx5_3:1 has no link to a switch (7/8 ports ready)
```

The same line appears in the journal, and in `sinfo -R -o '%N %E'` if ib-ready has drained the node in Slurm. Run
`ib-ready --status` on the host to see every port, with advice for this particular case.

This page uses these words:

| Word | Meaning |
|---|---|
| Rule | A requirement in a `[Require]` section of the settings, such as `MinRate=NDR` |
| Counted port | An InfiniBand port that ib-ready checks. Ethernet ports and ports in `Ignore=` are not counted |
| Subnet manager | The service that activates the ports of a fabric and gives them addresses, such as OpenSM |
| Verbs | The programming interface through which jobs use a port |
| Virtual function | A virtual adapter that a physical adapter provides through SR-IOV |
| GUID | The permanent 64-bit identifier of a port or an adapter |
| Partition | A set of ports that may talk to each other, like a VLAN in Ethernet |
| IPoIB | IP over InfiniBand. It provides network interfaces such as `ib0` |

[ib-ready.conf(5)](../man/ib-ready.conf.5.scd) explains the settings. The most serious reason comes first.

| Reason | Summary |
|---|---|
{rows}

{entries}

## Reasons from the Slurm scripts

A drained node can have three more reasons. They come from ib-ready's Slurm scripts, so `ib-ready --check` and
`ib-ready --status` do not show them. [Reasons in sinfo](slurm.md#reasons-in-sinfo) has the details.

| Reason | Meaning | What to try |
|---|---|---|
| `no-mount` | InfiniBand came up late, and a network file system is not mounted yet | Check the file server |
| `site-check` | InfiniBand works again, but your own `HealthCheckProgram` fails | Fix what that program reports |
| `bad-settings` | ib-ready finds no fault, but its settings are invalid | Fix what `ib-ready --check-config` reports |
"""


def one_line(text: str) -> str:
    return " ".join(text.split())


def plain(text: str) -> str:
    return one_line(text).replace("`", "")


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(one_line(text), width, break_on_hyphens=False)


def next_steps(reason: Reason) -> str:
    advice = reason["advice"]
    return f"{advice[0].upper()}{advice[1:]}. {reason.get('more', '')}"


def program(reasons: List[Reason]) -> str:
    order = (f"static_assert(static_cast<int>(Reason::{reason.name.replace('-', '_')}) == {index});"
             for index, reason in enumerate(reasons))
    rows = (f'    {{"{reason.name}", {json.dumps(plain(reason["advice"]))}}},' for reason in reasons)
    return PROGRAM.format(order="\n".join(order), rows="\n".join(rows))


def scdoc(text: str) -> str:
    return re.sub(r"[\\*_]", r"\\\g<0>", one_line(text)).replace("`", "*")


def manual_entry(reason: Reason) -> str:
    return f"*{reason.name}*\n\t{scdoc(reason['meaning'])}\n\n\t{scdoc(next_steps(reason))}"


def catalog_entry(reason: Reason) -> str:
    return CATALOG_ENTRY.format(code=reason.name, id=reason["id"], subject=reason["subject"],
                                meaning=wrapped(plain(reason["meaning"]), 80),
                                next_steps=wrapped(plain(next_steps(reason)), 80))


def page_entry(reason: Reason) -> str:
    paragraphs = [f"## {reason.name}", reason["meaning"], f"**What to try:** {next_steps(reason)}"]
    return "\n\n".join(wrapped(paragraph, 120) for paragraph in paragraphs)


def page(reasons: List[Reason]) -> str:
    rows = (f"| [`{reason.name}`](#{reason.name}) | {reason['subject']} |" for reason in reasons)
    return PAGE.format(rows="\n".join(rows), entries="\n\n".join(map(page_entry, reasons)))


def render(source: str, form: str, template: str = "") -> str:
    ini = configparser.ConfigParser(interpolation=None)
    ini.read_string(Path(source).read_text("utf-8"), source)
    reasons = [ini[code] for code in ini.sections()]
    if form == "program":
        return program(reasons)
    if form == "markdown":
        return page(reasons)
    entry = {"manual": manual_entry, "catalog": catalog_entry}[form]
    before, after = Path(template).read_text("utf-8").split("@reasons@")
    return before + "\n\n".join(map(entry, reasons)) + after


if __name__ == "__main__":
    sys.stdout.buffer.write(render(*sys.argv[1:]).encode())
