"""Prints the reasons as C++, or puts them in place of @reasons@ in a template. Meson runs it, on Python 3.6 too.

    reasons.py REASONS.ini program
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


def one_line(text: str) -> str:
    return " ".join(text.split())


def wrapped(text: str) -> str:
    return textwrap.fill(one_line(text), 80, break_on_hyphens=False)


def next_steps(reason: Reason) -> str:
    advice = reason["advice"]
    return f"{advice[0].upper()}{advice[1:]}. {reason.get('more', '')}"


def program(reasons: List[Reason]) -> str:
    order = (f"static_assert(static_cast<int>(Reason::{reason.name.replace('-', '_')}) == {index});"
             for index, reason in enumerate(reasons))
    rows = (f'    {{"{reason.name}", {json.dumps(one_line(reason["advice"]))}}},' for reason in reasons)
    return PROGRAM.format(order="\n".join(order), rows="\n".join(rows))


def manual_entry(reason: Reason) -> str:
    text = one_line(f"{reason['meaning']} {next_steps(reason)}")
    escaped = re.sub(r"[\\*_]", r"\\\g<0>", text)
    with_bold_settings = re.sub(r"\b[A-Z]\w+=", r"*\g<0>*", escaped)
    return f"*{reason.name}*\n\t{with_bold_settings}"


def catalog_entry(reason: Reason) -> str:
    return CATALOG_ENTRY.format(code=reason.name, id=reason["id"], subject=reason["subject"],
                                meaning=wrapped(reason["meaning"]), next_steps=wrapped(next_steps(reason)))


def render(source: str, form: str, template: str = "") -> str:
    ini = configparser.ConfigParser(interpolation=None)
    ini.read_string(Path(source).read_text("utf-8"), source)
    reasons = [ini[code] for code in ini.sections()]
    if form == "program":
        return program(reasons)
    entry = {"manual": manual_entry, "catalog": catalog_entry}[form]
    before, after = Path(template).read_text("utf-8").split("@reasons@")
    return before + "\n\n".join(map(entry, reasons)) + after


if __name__ == "__main__":
    sys.stdout.buffer.write(render(*sys.argv[1:]).encode())
