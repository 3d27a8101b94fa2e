"""A stand-in for sinfo, scontrol and systemctl, which keeps the state of one node.

    stand_in.py FOLDER COMMAND ARGUMENT...

The formats and the changes of state follow the source of Slurm 20.11.9 and 22.05.8. A call that it does not know fails
the test. It runs thousands of times, so it imports only modules that load at once.
"""
import fcntl
import marshal
import os
import sys
import time

# In the order in which node_state_string() looks for them. It shows only the first.
SIGNS = {"MAINTENANCE": "$", "REBOOT_ISSUED": "^", "REBOOT_REQUESTED": "@", "POWERING_UP": "#", "POWERING_DOWN": "%",
         "POWERED_DOWN": "~", "POWER_DOWN": "!", "NOT_RESPONDING": "*"}
REBOOTING = {"REBOOT_REQUESTED", "REBOOT_ISSUED"}


class Failure(Exception):
    """The command prints the message and ends with status 1."""


def short_state(world, hidden=frozenset()):
    base, *flags = world["state"].split("+")
    flags = set(flags) - hidden
    if world["release"] == "20.11" and flags & REBOOTING:
        flags = flags - REBOOTING | {"REBOOT_REQUESTED"}
    sign = next((sign for flag, sign in SIGNS.items() if flag in flags), "")
    star = "*" * ("NOT_RESPONDING" in flags)
    has_jobs = base in ("ALLOCATED", "MIXED")
    if "INVALID_REG" in flags:
        return "INVAL"
    if "MAINTENANCE" in flags and not ("DRAIN" in flags or has_jobs or base == "DOWN"):
        return "MAINT" + star
    if flags & REBOOTING and not has_jobs:
        return "REBOOT" + ("^" if "REBOOT_ISSUED" in flags else star)
    if "DRAIN" in flags:
        return ("DRAINING" if has_jobs or "COMPLETING" in flags else "DRAINED") + sign
    if "FAIL" in flags:
        return ("FAILING" if base == "ALLOCATED" or "COMPLETING" in flags else "FAIL") + star
    if "COMPLETING" in flags and base != "DOWN":
        return "ALLOCATED" + (sign or "+") if base == "ALLOCATED" else "COMPLETING" + sign
    return base + sign


def show_time(seconds, unset):
    if not seconds:
        return unset
    if os.environ.get("SLURM_TIME_FORMAT") == "%s":
        return str(seconds)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(seconds))


def sinfo(world, *arguments):
    options = dict(argument.partition("=")[::2] for argument in arguments)
    assert {"--noheader", "--Node", "--nodes"} <= set(options)
    assert set(options) <= {"--local", "--all", "--noheader", "--Node", "--nodes", "--Format", "--format", "--states"}
    if "--format" in options:
        print("sinfo: error: Ignoring ControlMachine since SlurmctldHost is set.", file=sys.stderr)
        assert options["--format"] == "%N"
        line = world["name"]
    else:
        values = {"StateLong": short_state(world).lower(), "TimeStamp": show_time(world["since"], "Unknown"),
                  "Reason": world["reason"] or "none"}
        if world["release"] != "20.11":
            values["StateComplete"] = world["state"].lower()
        line = ""
        for field in options["--Format"].split(","):
            name, suffix = field.split(":0")
            if name not in values:
                assert name == "StateComplete"
                print(f"sinfo: error: Invalid job format specification: {name}", file=sys.stderr)
            line += values.get(name, "") + suffix
    base = world["state"].split("+")[0]
    if options["--nodes"] == world["name"] and options.get("--states", base).upper() == base:
        for partition in world["partitions"]:
            is_visible = partition != "hidden" or "--all" in options
            if is_visible and os.environ.get("SINFO_PARTITION", partition) == partition:
                print(line)


def show_node(world, name):
    if name != world["name"]:
        print(f"Node {name} not found")
        sys.exit(1)
    state = world["state"]
    if world["release"] == "20.11":
        suffixes = {"CLOUD": "+CLOUD", "COMPLETING": "+COMPLETING", "DRAIN": "+DRAIN", "FAIL": "+FAIL",
                    "POWERED_DOWN": "+POWER", "POWERING_DOWN": "+POWERING_DOWN"}
        state = short_state(world, set(suffixes)) + "".join(suffixes.get(flag, "") for flag in state.split("+"))
    record = [f"NodeName={name} Arch=x86_64 CoresPerSocket=1 ", f"State={state} ThreadsPerCore=1 TmpDisk=0 Weight=1",
              world["next_state"] and f"NextState={world['next_state']}",
              f"BootTime=None SlurmdStartTime={show_time(world['registered'], 'None')}",
              world["reason"] and f"Reason={world['reason']} [root@{show_time(world['since'], 'Unknown')}]",
              "Comment=was State=IDLE Reason=no-link: old [ib-ready]"]
    print("\n   ".join(filter(None, record)) + "\n")


def update_node(world, NodeName, State=None, Reason=None):
    if NodeName != world["name"]:
        raise Failure("slurm_update error: Invalid node name specified")
    invalid = Failure("slurm_update error: Invalid node state specified")
    base, *flags = world["state"].split("+")
    if Reason:
        world.update(reason=Reason, since=int(time.time()))
    if State in ("UNDRAIN", "RESUME") and "INVALID_REG" in flags:
        raise invalid
    cleared = {None: set(), "DRAIN": {"DRAIN", "FAIL"}, "UNDRAIN": {"DRAIN"}, "RESUME": {"DRAIN", "FAIL", *REBOOTING}}
    flags = [flag for flag in flags if flag not in cleared[State]]
    if State == "DRAIN":
        assert Reason
        flags.append("DRAIN")
    if State == "RESUME":
        base, world["next_state"] = base.replace("DOWN", "IDLE"), None
    world["state"] = "+".join([base, *flags])
    if not {base, *flags} & {"DOWN", "DRAIN", "FAIL"} and not world["keeps_reasons"]:
        world.update(reason=None, since=0)
    if State == "UNDRAIN" and base == "UNKNOWN":
        raise invalid


def scontrol(world, *arguments):
    if arguments[0] == "update":
        update_node(world, **dict(argument.split("=", 1) for argument in arguments[1:]))
    elif arguments[:2] == ("show", "node"):
        show_node(world, *arguments[2:])
    elif arguments == ("show", "config"):
        print("Configuration data as of 1700000000")
        for key, value in world["config"].items():
            print(f"{key:<23} = {value}")
        print("\nSlurmctld(primary) at head is UP")
    else:
        assert arguments[:2] == ("show", "aliases")
        if names := world["aliases_of_full_name" if "." in arguments[2] else "aliases"]:
            print(names)


def systemctl(world, *arguments):
    options = dict(argument.partition("=")[::2] for argument in arguments if argument.startswith("--"))
    verb, name = (argument for argument in arguments if not argument.startswith("--"))
    units = world["units"]
    if verb == "is-active":
        sys.exit(0 if units[name]["ActiveState"] == "active" else 3)
    elif verb == "start":
        assert "--no-block" in options
        unit = units[name]
        unit["starts"].append(int(os.environ["SECONDS"]))
        if len(unit["starts"]) == unit["starts_needed"]:
            unit["ActiveEnterTimestampMonotonic"] = 81234567
    else:
        assert verb == "show"
        records = []
        for unit in (unit for key, unit in units.items() if key == name or name[0] == "*" and key.endswith(name[1:])):
            # The order is systemd's own, and not that of --property.
            records.append("".join(f"{value}\n" if "--value" in options else f"{key}={value}\n"
                                   for key, value in unit.items() if key in options["--property"].split(",")))
        print("\n".join(records), end="")


def serve(folder, *call):
    text = " ".join(call)
    with open(f"{folder}/world", "r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        world = marshal.load(file)
        world["calls"].append((text, time.time()))
        trouble = next((kind for start, kind in world["trouble"].items() if text.startswith(start)), None)
        try:
            if trouble == "refuse":
                raise Failure("Failed to connect to bus: No such file or directory" if call[0] == "systemctl" else
                              "slurm_load_node: Unable to contact slurm controller (connect failure)")
            if trouble != "hang":
                {"sinfo": sinfo, "scontrol": scontrol, "systemctl": systemctl}[call[0]](world, *call[1:])
        except Failure as failure:
            sys.exit(str(failure))
        except Exception as error:
            world["unknown_calls"].append(f"{text}: {error!r}")
            raise
        finally:
            file.seek(0)
            marshal.dump(world, file)
    if trouble:
        time.sleep(40 if trouble == "hang" else trouble)


if __name__ == "__main__":
    serve(*sys.argv[1:])
