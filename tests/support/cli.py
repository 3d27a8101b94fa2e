"""ib-ready as an administrator calls it."""
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from support.process import Command, Process, Result, run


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
        cannot_tell = report["reason"] in ("no-access", "unsupported")
        assert result.code == (3 if cannot_tell else int(report["verdict"] == "not-ready")), result
        assert (report["reason"] is not None) == (report["verdict"] == "not-ready"), result
        line = report["message"]
        assert line.startswith(f"{report['reason'] or report['verdict']}: "), line
        assert len(line) <= 200 and line.isascii() and line.isprintable() and not set(line) & set("'\"`"), line
        return report

    def outcome(self, *flags: str) -> str:
        """The reason of --check, or its verdict if there is none."""
        report = self.check(*flags)
        return str(report["reason"] or report["verdict"])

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
