"""M_Keys. ibsim knows none, so the tap drops packets with a wrong one, as protection levels 2 and 3 do."""
import os

import pytest

from fabric.host import READY, not_ready

KEY = 0xfedcba9876543210


@pytest.fixture(autouse=True)
def protection(tap):
    tap.loses = lambda request: request.uses_qp0 and request.mkey != KEY


@pytest.fixture
def key_file(tmp_path):
    path = tmp_path / "mkey"
    path.touch(0o600)
    path.write_text(f"{KEY:#x}\n")
    return path


def test_the_key_opens_every_rule_and_is_never_shown(host, tap, key_file):
    flags = [f"--mkey-file={key_file}", "--live-sm=yes", "--reach=1,99", "--neighbor=leaf1"]
    assert host.check(*flags) == not_ready("unreachable", "cannot reach LID 99: it does not answer")
    for mode in (["--status", "--reach=1"], ["--links", "--hops=all"], ["--print-config"]):
        result = host.run(*flags[:2], *mode)
        assert result.code == 0
        assert f"{KEY:x}" not in result.out + result.err
    # It is for subnet management agents alone, and must not leak to the SA or to a performance agent.
    assert {(packet.uses_qp0, KEY.to_bytes(8, "big") in packet.raw) for packet in tap.sent} == {(True, True),
                                                                                                (False, False)}


def test_without_the_key_the_fault_suggests_one(host):
    with host.start("--links") as links:
        assert host.check("--neighbor=leaf1") == not_ready(
            "wrong-neighbor", "gets no answer from its neighbor, which may want an M_Key")
        result = links.finish()
    assert result.code == 1 and "may want an M_Key" in result.out


@pytest.mark.parametrize("mode", [["--check"], ["--timeout=0"], ["--settle=3s", "--timeout=15s"]], ids=" ".join)
def test_without_the_key_the_sa_decides_and_the_sm_logs_one_wrong_key(host, tap, mode):
    result = host.run("--live-sm=yes", "--json", *mode)
    assert (result.code, result.json()["ports"][0]["sm"]["state"]) == (0, None)
    assert sum(packet.uses_qp0 for packet in tap.sent) == 1


def test_key_from_ibdiag_conf(host, with_etc, key_file):
    wrapper = with_etc({"infiniband-diags/ibdiag.conf": f"#m_key=0x00\nCA=mlx5_0\nm_key={KEY:#x}\n"})
    assert host.run("--links", wrapper=wrapper).code == 0
    assert host.run("--check", "--neighbor=leaf1", wrapper=wrapper).code == 0

    wrapper = with_etc({"infiniband-diags/ibdiag.conf": "m_key=0x1\n"})
    assert host.run("--links", f"--mkey-file={key_file}", wrapper=wrapper).code == 0


def test_a_key_file_may_have_the_form_of_ibdiag_conf(host, key_file):
    key_file.write_text(f"# fabric A\nm_key={KEY}\n")
    assert host.check("--neighbor=leaf1", f"--mkey-file={key_file}") == READY


@pytest.mark.parametrize("spoil, complaint", [(lambda path: path.chmod(0o640), "chmod 600"),
                                              (lambda path: path.write_text("s3cret\n"), "must hold one number"),
                                              (lambda path: path.unlink(), "cannot be read")],
                         ids=["readable", "no-number", "missing"])
def test_a_bad_key_file_is_refused(cold_host, tap, key_file, spoil, complaint):
    spoil(key_file)
    result = cold_host.run("--links", f"--mkey-file={key_file}")
    assert result.code == 2 and complaint in result.err and "s3cret" not in result.err
    assert tap.sent == []


def test_a_caller_who_may_not_read_the_key_sends_nothing(host, tap, key_file):
    key_file.chmod(0)
    wrapper = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = host.run("--check", "--neighbor=leaf1", f"--mkey-file={key_file}", wrapper=wrapper)
    assert result.code == 3 and result.out.startswith("no-access: ibsim0:1 cannot ask the fabric: only root can read")
    assert tap.sent == []
