"""What release 1.0.0 offered to scripts. Every later build must pass: add to this file, and change nothing in it.

tests/fabric and tests/package have a file of the same name for their parts.
"""
import codecs

import time

import pytest

from support.metrics import samples
from support.process import run
from support.released import assert_kept
from support.sysfs import ACTIVE, ARMED, DISABLED, ETHERNET, INIT, POLLING, link, replace, vpd

# Section, key, flag, default, another value.
SETTINGS = [
    ("Gate", "InfiniBand", "infiniband", "auto", "required"),
    ("Gate", "Timeout", "timeout", "180s", "1min 30s"),
    ("Gate", "Wait", "wait", "yes", "no"),
    ("Gate", "Settle", "settle", "0", "5s"),
    ("Gate", "Ignore", "ignore", "", "pci:0000:3b:00.1"),
    ("Gate", "Textfile", "textfile", "", "/run/ib-ready/ib-ready.prom"),
    ("Gate", "MKeyFile", "mkey-file", "", "/etc/mkey"),
    ("Gate", "NodeNameMap", "node-name-map", "/etc/rdma/ib-node-name-map", "/etc/names"),
    ("Monitor", "Interval", "interval", "10s", "1min"),
    ("Monitor", "Events", "events", "no", "yes"),
    ("Require", "Ports", "ports", "", "mlx5_0:1"),
    ("Require", "MinPorts", "min-ports", "1", "all"),
    ("Require", "When", "when", "always", "check"),
    ("Require", "MinRate", "min-rate", "", "HDR"),
    ("Require", "FullPCIe", "full-pcie", "no", "yes"),
    ("Require", "MinMTU", "min-mtu", "", "4096"),
    ("Require", "PKey", "pkey", "", "0x8012"),
    ("Require", "Interface", "interface", "", "ib0:mtu=4092"),
    ("Require", "LiveSM", "live-sm", "no", "yes"),
    ("Require", "Reach", "reach", "", "0x0002c90300001234"),
    ("Require", "Neighbor", "neighbor", "", "leaf01[7]"),
]

SITE_FILE = """\
# Saved on Windows, and typed loosely.
[gate]
timeout = "2min"
Ignore=ibrail7
Ignore=
Ignore=guid:0x0002c90300001234, \\
  ibrail2

[Require rails]
Host=cn* gpu0[1-4]
Product=DGX*H100
Ports=ibrail0 pci:0000:11:00.0
MinRate=200 Gb/s

[Require elsewhere]
Host=login*
MinPorts=9

[Require bring-up]
When=boot
MinPorts=9
"""

PCIE = {"max_link_width": "16", "max_link_speed": "16.0 GT/s PCIe", "current_link_width": "8",
        "current_link_speed": "16.0 GT/s PCIe"}


@pytest.fixture
def host(tree):
    """One rail with everything there is to show, one without a subnet manager, and a RoCE port."""
    tree.rails(ACTIVE, INIT, ETHERNET)
    tree.function("0000:10:00.0", files=PCIE)
    tree.interface("ib0", "mlx5_0")
    tree.interface("ib1", "mlx5_1", carrier="0", operstate="down")
    tree.count("mlx5_0", port_xmit_data=1024, port_rcv_data=1, symbol_error=65535)
    return tree


@pytest.mark.parametrize("section, key, flag, default, value", SETTINGS)
def test_each_setting_in_a_file_as_a_flag_and_on_the_kernel_command_line(ib, sandbox, config, section, key, flag,
                                                                         default, value):
    assert ib.settings()[section].get(key, "") == default
    assert ib.settings(f"--{flag}={value}")[section][key] == value
    assert sandbox.cli().settings(env={"SYSTEMD_PROC_CMDLINE": f'ib_ready.{flag}="{value}"'})[section][key] == value
    config.write_text(f"[{section}]\n{key}={value}\n")
    assert ib.settings()[section][key] == value


@pytest.mark.parametrize("path", ["/etc/ib-ready.conf", *(f"{root}/ib-ready.conf.d/site.conf"
                                                          for root in ("/usr/lib", "/usr/local/lib", "/run", "/etc"))])
def test_a_settings_file_of_version_1(sandbox, tree, path):
    tree.add("ibrail0", ACTIVE)
    tree.add("ibrail1", ACTIVE)
    tree.product("DGX H100")
    sandbox.path(path).write_bytes(codecs.BOM_UTF8 + SITE_FILE.replace("\n", "\r\n").encode())
    ib = sandbox.cli(host="gpu02")
    assert_kept([{"name": "rails", "ready_ports": 2, "wanted_ports": 2}], ib.check()["groups"])
    assert_kept({"InfiniBand": "required", "Timeout": "2min", "Ignore": str}, ib.settings()["Gate"])
    assert ib.settings()["Gate"]["Ignore"].replace(",", " ").split() == ["guid:0x0002c90300001234", "ibrail2"]
    assert ib.run("--timeout=0").out.startswith("too-few-ports: ")


@pytest.mark.parametrize("flags, status, start", [
    ("", 0, "ready: 1/1 ports\n"),
    ("--timeout=0 --min-ports=2", 1, "no-sm: "),
    ("--wait=no --min-ports=2", 0, "no-sm: "),
    ("--settle=1min --timeout=2s", 1, "settling: "),
    ("--check", 0, "ready: 1/1 ports\n"),
    ("--check --infiniband=off", 0, "no-infiniband: "),
    ("--check --ports=mlx5_9", 1, "no-adapter: "),
    ("--check --min-ports 3", 1, "too-few-ports: "),
    ("--check --ports=mlx5_0 --min-rate=NDR", 1, "slow-link: "),
    ("--check --ports=mlx5_0 --full-pcie", 1, "slow-pcie: "),
    ("--check --ports=mlx5_0 --pkey=0x8012", 1, "no-pkey: "),
    ("--check --ports=mlx5_0 --interface=ib9:carrier", 1, "no-interface: "),
    ("--check --ports=mlx5_0 --interface=ib1:carrier", 1, "no-carrier: "),
    ("--check --ports=mlx5_0 --interface=ib0:carrier:mtu=4092", 1, "small-mtu: "),
    ("--check --ports=mlx5_0 --min-mtu=4096", 3, "unsupported: "),
    ("--check --min-ports=many", 2, ""),
    ("--check --format=text", 0, "ready: "),
    ("--check --format=json", 0, "{"),
    ("--check --format=nagios", 0, "IB OK - ready: 1/1 ports | ready_ports=1;;1:;0 wanted_ports=1;;;0\n"),
    ("--check --format=nagios --min-ports=2", 2, "IB CRITICAL - no-sm: "),
    ("--check --format=nagios --min-ports=many", 3, "IB UNKNOWN - "),
    ("--status --min-ports=2", 1, ""),
    ("--counters --window=10ms --ports=mlx5_0", 0, ""),
    ("--print-config --from-host", 0, "#"),
    ("--help", 0, "Usage: ib-ready"),
    ("-h", 0, "Usage: ib-ready"),
    ("--version", 0, "ib-ready "),
])
def test_exit_status_and_first_words(ib, host, flags, status, start):
    result = ib.run(*flags.split())
    assert (result.code, result.out[:len(start)]) == (status, start), result


@pytest.mark.parametrize("flag", ["--quiet", "-q"])
def test_quiet(ib, host, flag):
    result = ib.run("--check", flag, "--min-ports=2")
    assert (result.code, result.out, result.err) == (1, "", "")


@pytest.mark.parametrize("port, reason", [
    (DISABLED, "disabled"), (POLLING, "no-link"), ({**ACTIVE, "state": None}, "unreadable"),
    ({**INIT, "state": "1: DOWN"}, "port-down"), (INIT, "no-sm"), (ARMED, "not-active"),
])
def test_reasons_of_a_port(ib, tree, port, reason):
    tree.rails(port)
    assert ib.outcome() == reason


def test_reasons_of_an_adapter(ib, tree):
    tree.function("0000:3b:00.0")
    assert_kept({"reason": "no-driver", "pending": ["0000:3b:00.0"]}, ib.check())
    tree.rails(ACTIVE)
    tree.stall("mlx5_0")
    assert ib.outcome("--timeout=0") == "stalled"


def test_why_a_port_is_not_counted(ib, tree):
    tree.rails(ETHERNET, ACTIVE, ACTIVE)
    replace(tree.pci("0000:11:00.0") / "vpd", vpd("MLX:SMDL=SW_MNG"))
    tree.add("mlx5_3", ACTIVE, address="0000:12:00.1", parent="0000:12:00.0")
    assert [port["reason"] for port in ib.check("--ignore=mlx5_2")["ports"]] == [
        "ethernet", "management", "ignored", "virtual-function"]


def test_json_of_a_verdict(ib, host):
    assert_kept({
        "schema": 1, "verdict": "not-ready", "reason": "no-sm", "advice": str, "message": str, "ready_ports": 1,
        "wanted_ports": 2, "pending": [],
        "groups": [{"name": "", "ready_ports": 1, "wanted_ports": 2, "reason": "no-sm"}],
        "ports": [
            {"device": "mlx5_0", "port": 1, "link_layer": "InfiniBand", "pci": "0000:10:00.0",
             "guid": "0x0200000000000101", "omni_path": False, "counted": True, "ready": True, "reason": None,
             "detail": None, "advice": None, "notes": list, "state": "ACTIVE", "phys_state": "LinkUp", "lid": 18,
             "sm_lid": 1, "rate_gbps": 200, "width": "4X HDR", "mtu": None, "sm": None, "neighbor": None,
             "pcie": {"width": 8, "max_width": 16, "speed_gts": 16, "max_speed_gts": 16},
             "interfaces": [{"name": "ib0", "mtu": 2044, "mode": "datagram"}]},
            {"device": "mlx5_1", "ready": False, "reason": "no-sm", "detail": str, "advice": str, "state": "INIT"},
            {"device": "mlx5_2", "link_layer": "Ethernet", "counted": False, "reason": "ethernet"},
        ],
    }, ib.run("--status", "--json", "--min-ports=2").json())


def test_json_of_counters(ib, host):
    assert_kept({"schema": 1, "window_seconds": None, "ports": [
        {"device": "mlx5_0", "port": 1, "reason": None, "counters": {
            "port_xmit_bytes": {"value": 4096, "state": "ok"}, "port_rcv_bytes": {"value": 4, "state": "ok"},
            "symbol_error": {"value": None, "state": "saturated"}}},
        {"device": "mlx5_1", "port": 1, "reason": "unsupported", "counters": {}},
    ]}, ib.run("--counters", "--json").json())


def test_json_of_the_settings(ib, config):
    config.write_text("[Require rails]\nMinPorts=8\n")
    report = ib.run("--print-config", "--json", "--wait=no").json()
    found = {(section["section"], section["name"], item["key"], item["value"], item["origin"])
             for section in report["sections"] for item in section["settings"]}
    assert report["schema"] == 1
    assert found >= {("Require", "rails", "MinPorts", "8", f"{config}:2"), ("Gate", "", "Wait", "no", "flag --wait"),
                     ("Gate", "", "Timeout", "180s", "default")}


def test_the_monitor_notifies_and_prints_each_verdict(monitor, host):
    process = monitor("--json")
    process.await_err("ready: 1/1 ports")
    host.set("mlx5_0", POLLING)
    process.await_err("0/1 ports ready")
    process.signal(15)
    assert process.finish().code == 0 and process.out.count('"verdict"') >= 2


def test_metrics(ib, host, tmp_path):
    released = {
        'ib_ready_verdict{verdict="ready"}': 0, 'ib_ready_verdict{verdict="not-ready"}': 1,
        'ib_ready_verdict{verdict="no-infiniband"}': 0, 'ib_ready_reason{reason="no-sm"}': 1,
        "ib_ready_ports_ready": 1, "ib_ready_ports_wanted": 2,
        'ib_ready_port_ready{device="mlx5_0",port="1"}': 1, 'ib_ready_port_ready{device="mlx5_1",port="1"}': 0,
        'ib_ready_port_sm_lid{device="mlx5_0",port="1"}': 1,
    }
    file = tmp_path / "ib-ready.prom"
    assert_kept(released, samples(ib.run("--check", "--min-ports=2", "--format=prometheus", f"--textfile={file}").out))
    assert_kept(released, samples(file.read_text()))


def test_records_of_version_1(sandbox, tree):
    sandbox.write("/run/ib-ready/boot", "wait_usec 12500000\n")
    sandbox.write("/run/ib-ready/seen", "0000:3b:00.0:1 1 ibrail0 0000:3b:00.0\n")
    sandbox.write("/run/ib-ready/vpd", "".join(f"0000:05:00.{index} management\n" for index in range(4)))
    for index in range(4):
        tree.add(f"ibslot{index}", ACTIVE, address=f"0000:05:00.{index}")
        replace(tree.pci(f"0000:05:00.{index}") / "vpd", vpd("MLX:SMDL=SW_MNG"))
        (tree.pci(f"0000:05:00.{index}") / "vpd").chmod(0)
    ib = sandbox.cli(privileged=False)
    assert_kept({"reason": "no-adapter", "ports": [{"reason": "management"}] * 4}, ib.check())
    assert samples(ib.run("--check", "--format=prometheus").out)["ib_ready_boot_wait_seconds"] == 12.5
    sandbox.path("/run/ib-ready/vpd").unlink()
    assert ib.outcome() == "no-access"


def test_link_history_of_version_2(sandbox, tree):
    tree.add("ibrail0", ACTIVE, address="0000:3b:00.0", serial=1)
    tree.count("ibrail0", link_downed=43, symbol_error=520)
    now = int(time.monotonic() * 1e6)
    sandbox.write("/run/ib-ready/links", f"0000:3b:00.0:1/200000000000100 {now} link_downed=42 symbol_error=515 "
                                         f"losses={now},{now},2 errors={now},{now},15\n")
    ib = sandbox.cli()
    # The first call rewrites the line, so the later ones show that nothing was lost.
    assert [ib.outcome(f"--max-flaps={most}/1h") for most in (2, 3, 2)] == ["flapping", "ready", "flapping"]
    assert [ib.outcome(f"--max-link-errors={most}/1h") for most in (19, 20)] == ["link-errors", "ready"]


def test_dump_of_version_1(binary, tree):
    tree.add("mlx5_0", ACTIVE)
    line = "small-mtu: mlx5_0:1 has MTU 2048, below 4096 (0/1 ports ready)"
    for name, text in {
        "ib-ready.conf": "# In force for host gpu07, no product name.\n\n[Gate]\n\n[Require]\nMinMTU=4096\n",
        "status.json": '{"schema":1,"host":"gpu07","version":"1.1.0","verdict":"not-ready","reason":"small-mtu",'
                       f'"message":"{line}","ready_ports":0,"wanted_ports":1}}\n',
        "ib-ready/host": "gpu07\n", "ib-ready/vpd": "", "ib-ready/links": "",
        "ib-ready/seen": "0000:10:00.0:1/200000000000100 1 mlx5_0 0000:10:00.0 0x200000000000100 0x200000000000101\n",
        "ib-ready/judgements": "MinMTU=4096\tmlx5_0:1\tsmall-mtu\tmlx5_0:1 has MTU 2048, below 4096\t\n",
    }.items():
        replace(tree.root / name, text)
    result = run([binary, "--check", "--json", tree.flag])
    assert (result.code, result.err, result.json()["host"], result.json()["message"]) == (1, "", "gpu07", line)


def test_records_of_version_3(sandbox, tree):
    tree.add("ibrail0", ACTIVE)
    tree.count("ibrail0", link_downed=43, symbol_error=520)
    tree.add("ibrail1", ETHERNET)
    for index in range(4):
        tree.add(f"ibslot{index}", ACTIVE, address=f"0000:05:00.{index}", serial=4 + index)
        replace(tree.pci(f"0000:05:00.{index}") / "vpd", vpd("MLX:SMDL=SW_MNG"))
        (tree.pci(f"0000:05:00.{index}") / "vpd").chmod(0)
    now, inode = int(time.monotonic() * 1e6), tree.pci("0000:05:00.2").stat().st_ino
    for name, text in {
        "boot": "start_usec 8378518\nwait_usec 12500000\n",
        "links": f"0000:10:00.0:1/200000000000100 link_downed=42,{now} link_downed={now},{now},2 "
                 f"symbol_error=515,{now} symbol_error={now},{now},15\n",
        "seen": "0000:10:00.0:1/200000000000100 1 ibrail0 0000:10:00.0 0x200000000000100 0x200000000000101\n"
                "0000:11:00.0:1/200000000000200 1 ibrail1 0000:11:00.0 0x200000000000200 0x200000000000201\n"
                "0000:12:00.0:1/200000000000300 1 ibrail2 0000:12:00.0 0x200000000000300 0x200000000000301\n",
        "settings": "# /etc/ib-ready.conf\n[Require]\nPorts=ibrail0\nMinRate=NDR\n\n\n",
        "vpd": f"0000:05:00.2 management {inode} 0x0200000000000600\n",
    }.items():
        sandbox.write(f"/run/ib-ready/{name}", text)
    user, root = sandbox.cli(privileged=False), sandbox.cli()
    assert [port["reason"] for port in user.check()["ports"] if "slot" in port["device"]] == ["management"] * 4
    assert samples(user.run("--check", "--format=prometheus").out)["ib_ready_boot_wait_seconds"] == 12.5
    sandbox.write("/etc/ib-ready.conf", "typo\n")
    assert root.run("--check", "--health").out.startswith("slow-link: ")
    sandbox.path("/etc/ib-ready.conf").unlink()
    # Root has rewritten the records by now, so these also show that nothing was lost.
    assert_kept({"reason": "too-few-ports", "ready_ports": 1, "wanted_ports": 3}, root.check("--min-ports=all"))
    assert root.outcome("--min-ports=all", "--ignore=guid:0x0200000000000201,guid:0x0200000000000300") == "ready"
    assert [root.outcome(f"--max-flaps={most}/1h") for most in (2, 3)] == ["flapping", "ready"]
    assert [root.outcome(f"--max-link-errors={most}/1h") for most in (19, 20)] == ["link-errors", "ready"]


def test_dump_of_version_2(binary, tmp_path):
    dump, function = tmp_path / "dump", "devices/pci0000:00/0000:10:00.0"
    device, flapping = f"{function}/infiniband/ibrail0", "ibrail0:1 has lost its link 3 times, more than MaxFlaps=2/1h"
    line = ("too-few-ports: ibrail1:1 at 0000:11:00.0 was here earlier in this boot and is gone; "
            "also not ready: ibrail0:1 (0/2 ports ready)")
    port = {"counters/link_downed": "3", "gids/0": "fe80:0000:0000:0000:0200:0000:0000:0101", "lid": "0x12",
            "link_layer": "InfiniBand", "phys_state": "5: LinkUp", "pkeys/0": "0xffff", "rate": "200 Gb/sec (4X HDR)",
            "sm_lid": "0x1", "state": "4: ACTIVE"}
    files = {
        f"{function}/class": "0x020700\n", f"{device}/node_guid": "0200:0000:0000:0100\n",
        **{f"{device}/ports/1/{name}": f"{text}\n" for name, text in port.items()},
        "ib-ready.conf": "# In force for host gpu07, no product name.\n\n[Gate]\n\n[Monitor]\n\n[Require]\n"
                         "# /etc/ib-ready.conf:2\nMinPorts=all\n# /etc/ib-ready.conf:3\nMaxFlaps=2/1h\n",
        "status.json": '{"schema":1,"host":"gpu07","version":"1.2.0","verdict":"not-ready","reason":"too-few-ports",'
                       f'"message":"{line}","ready_ports":0,"wanted_ports":2,"settings_error":null}}\n',
        "ib-ready/host": "gpu07\n", "ib-ready/vpd": "",
        "ib-ready/judgements": f"MaxFlaps=2/1h\tibrail0:1\tflapping\t{flapping} allows\t\n",
        "ib-ready/links": "0000:10:00.0:1/200000000000100 link_downed=3,608625499 link_downed=608545948,608580885,3\n",
        "ib-ready/seen": "0000:10:00.0:1/200000000000100 1 ibrail0 0000:10:00.0 0x200000000000100 0x200000000000101\n"
                         "0000:11:00.0:1/200000000000200 1 ibrail1 0000:11:00.0 0x200000000000200 0x200000000000201\n",
    }
    links = {"bus/pci/devices/0000:10:00.0": function, "class/infiniband/ibrail0": device, f"{device}/device": function,
             f"{function}/driver": "bus/pci/drivers/mlx5_core"}
    for name, text in files.items():
        replace(dump / name, text)
    for name, target in links.items():
        link(dump / name, dump / target)
    replace(dump / "ib-ready/contents", "".join(f"{name}\n" for name in sorted([*files, *links])))

    result = run([binary, "--status", "--json", f"--sysfs-root={dump}"])
    assert (result.code, result.err) == (1, "")
    assert_kept({"host": "gpu07", "message": line, "ports": [
        {"device": "ibrail0", "rate_gbps": 200, "reason": "flapping", "detail": f"{flapping} allows"}]}, result.json())
    (dump / device / "ports/1/lid").unlink()
    assert run([binary, "--check", f"--sysfs-root={dump}"]).code == 2, "the list of contents is still heeded"


def test_worked_record_of_version_1(sandbox, tree):
    record = """\
ib-ready-worked 1
machine 20a8a289 node1
port 1 ibrail0 0000:10:00.0 0x200000000000100 0x200000000000101 expected 200000 verbs
port 1 ibrail1 0000:11:00.0 0x200000000000200 0x200000000000201 spare 200000 no-verbs
port 1 ibrail2 0000:12:00.0 0x200000000000300 0x200000000000301 expected 400000 no-verbs
end b262d04d
"""
    sandbox.write("/var/lib/ib-ready/worked", record)
    tree.uuid("4c4c4544-0042-3510-8052-b4c04f4e3231")
    # Under another name and without its adapters, the machine is known by the hash of its UUID alone.
    ib = sandbox.cli(host="renamed")
    assert_kept({"reason": "no-adapter", "wanted_ports": 2}, ib.check())
    # That check has dropped the spare port, which was gone.
    sandbox.write("/var/lib/ib-ready/worked", record)
    sandbox.reboot()
    tree.rails(ACTIVE, POLLING, POLLING, stem="ibrail")
    assert ib.run("--check", "--verbs=no").out.startswith("no-link: ibrail2:1 ")
    tree.set("ibrail2", ACTIVE)
    assert [port["reason"] for port in ib.check()["ports"]] == ["no-verbs", "no-link", "slow-link"]
    tree.set("ibrail1", {**ACTIVE, "rate": "100 Gb/sec (4X EDR)"})
    assert ib.check()["ports"][1]["reason"] == "slow-link"
