"""A node description is another machine's text, and stays text wherever it is shown."""
import re

import pytest

# The line has room for all of the first two.
HOSTILE = {
    "newlines-and-quotes": b"sw\nREADY=1\r\nready\"},'`\\%n{}",
    "escapes-and-invalid-utf8": b"sw\x1b[2J\x7f\xc2\x9b\xe2\x80\xae\xff\xc3(",
    "unterminated": b"sw" + b"\x07" * 62,
}


@pytest.fixture(params=HOSTILE.values(), ids=HOSTILE.keys())
def description(request, host):
    host.rename_neighbor(request.param)
    return request.param


def plain_lines(text):
    assert re.fullmatch(r"[ -~\n]*", text), ascii(text)
    return text.splitlines()


def test_a_single_look(host, description):
    (line,) = plain_lines(host.run("--check", "--neighbor=leaf1").out)
    assert line.startswith("wrong-neighbor: ibsim0:1 leads to sw") and "[1], expected leaf1" in line
    assert len(line) <= 200 and not set("\"'") & set(line)
    assert len(plain_lines(host.run("--check", "--neighbor=leaf1", "--format=nagios").out)) == 1

    status = host.run("--status", "--neighbor=leaf1").out
    assert re.search(r"Neighbor of ibsim0:1:\s+sw", status), status
    assert not any(row.startswith(("READY", "ready")) for row in plain_lines(status))
    assert len(plain_lines(host.run("--links").out)) == 2

    decoded = description.decode(errors="replace")
    verdict = host.run("--check", "--json", "--neighbor=leaf1")
    links = host.run("--links", "--json")
    assert verdict.json()["message"] == line
    assert verdict.json()["ports"][0]["neighbor"]["description"] == decoded
    assert links.json()["links"][0]["to"]["description"] == decoded
    assert len(plain_lines(verdict.out + links.out)) == 2


def test_story_and_status_of_a_wait(host, description, notify):
    line = host.check("--neighbor=leaf1")[1]
    # The first query is spread over a twentieth of the timeout.
    with host.start("--neighbor=leaf1", "--timeout=5s", env=notify.env) as wait:
        notify.await_status(line)
        wait.await_err(line)
        assert all(row.startswith("[+") for row in plain_lines(wait.err))
    assert all(row.startswith("STATUS=") for row in plain_lines("\n".join(notify.lines())))


def test_recorded_cabling_and_gaps(host, simulator, description):
    recorded = host.run("--print-config", "--from-host", "--cabling").out
    assert plain_lines(recorded)[-2].startswith("# sw")
    host.config.write_text(recorded)
    assert host.check()[0] == 0

    simulator.command('Error "node2"[1] 100')
    assert plain_lines(host.run("--links", "--hops=2").out)[-1].startswith("  unreachable: sw")
    assert len(plain_lines(host.run("--links", "--hops=2", "--json").err)) == 1
