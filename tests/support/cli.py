"""ib-ready as an administrator calls it."""
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from support.process import Command, Process, Result, run

PASSES = ("ready", "no-infiniband")
CANNOT_TELL = ("no-access", "unsupported", "no-resources")


def first_word(line: str, code: int) -> str:
    """The reason or verdict in a line, once that is known to be a proper line and to agree with the exit status."""
    word, _, detail = line.partition(": ")
    assert detail and code == (0 if word in PASSES else 3 if word in CANNOT_TELL else 1), (code, line)
    assert len(line) <= 200 and line.isascii() and line.isprintable() and not set(line) & set("'\"`"), line
    return word


class Cli:
    """Runs `command`, which ends in the binary and its fixed flags, with further flags."""

    def __init__(self, command: Command) -> None:
        self.command = list(command)
        self._started = ExitStack()

    def close(self) -> None:
        self._started.close()

    def run(self, *flags: str, env: Mapping[str, str] | None = None, **popen: Any) -> Result:
        return run([*self.command, *flags], env, **popen)

    def start(self, *flags: str, env: Mapping[str, str] | None = None, **popen: Any) -> Process:
        return self._started.enter_context(Process([*self.command, *flags], env, **popen))

    def check(self, *flags: str) -> Any:
        """The JSON of --check, once it is known to agree with the exit status and to carry a proper line."""
        result = self.run("--check", "--json", *flags)
        report = result.json()
        assert (report["reason"] is not None) == (report["verdict"] == "not-ready"), result
        assert first_word(report["message"], result.code) == (report["reason"] or report["verdict"]), result
        return report

    def outcome(self, *flags: str) -> str:
        """The reason of a plain --check, or its verdict if there is none. With --json it would read more."""
        result = self.run("--check", *flags)
        assert result.out.endswith("\n"), result
        return first_word(result.out[:-1], result.code)

    def settings(self, *flags: str, env: Mapping[str, str] | None = None) -> dict[str, dict[str, str]]:
        """The settings in force, by section ("Gate", "Require rails") and key."""
        result = self.run("--print-config", "--json", *flags, env=env)
        assert result.code == 0, result
        found: dict[str, dict[str, str]] = {}
        for section in result.json()["sections"]:
            values = found[f"{section['section']} {section['name']}".strip()] = {}
            for setting in section["settings"]:
                values[setting["key"]] = f"{values.get(setting['key'], '')} {setting['value']}".strip()
        return found
