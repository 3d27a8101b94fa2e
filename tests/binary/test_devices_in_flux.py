"""Devices that come, go or are renamed in the middle of a check."""
import itertools
import os
import shutil
import signal
import subprocess

import pytest

from support import qemu
from support.cli import first_word
from support.process import Process
from support.sysfs import ACTIVE, ETHERNET, Tree, write

# Stops the main process before its Nth open in sysfs, so that a test can try each moment in turn.
STOPPER = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int opens;

#define WRAP(name)                                                                                        \
    int name(int folder, const char* path, int flags, int mode) {                                         \
        if (folder >= 0 && getpid() == getsid(0) && ++opens == atoi(getenv("STOP_AT_OPEN")))              \
            raise(SIGSTOP);                                                                               \
        return ((__typeof__(&name))dlsym(RTLD_NEXT, #name))(folder, path, flags, mode);                   \
    }
WRAP(openat) WRAP(openat64) WRAP(__openat_2) WRAP(__openat64_2)
"""
ADAPTER, VF = "0000:10:00.0", "0000:10:00.1"


@pytest.fixture(scope="module")
def slow_library(request, tmp_path_factory):
    """Makes `preload` load the stopper."""
    library = tmp_path_factory.mktemp("preload") / "stopper.so"
    compiler = qemu.c_compiler() if request.config.getoption("--arm") else "cc"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, "-xc", "-", "-ldl"], input=STOPPER, text=True,
                   check=True)
    return library


@pytest.fixture
def lines_at_each_moment(binary, preload, tmp_path):
    """Checks a new host once for each open of a check, with `change` made just before that open."""
    def sweep(build, change):
        lines = {}
        for moment in itertools.count(1):
            tree = Tree(tmp_path / str(moment))
            build(tree)
            with Process([binary, "--check", tree.flag, f"--config={os.devnull}"],
                         {**preload, "STOP_AT_OPEN": str(moment)}) as check:
                if os.waitid(os.P_PID, check.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code != os.CLD_STOPPED:
                    assert moment > 10, "the preload has missed the opens"
                    return lines
                change(tree)
                check.signal(signal.SIGCONT)
                result = check.finish()
            first_word(result.out.strip(), result.code)
            lines.setdefault(result.out.strip(), []).append(moment)
    return sweep


def add_vf(tree, port):
    tree.add("mlx5_1", port, address=VF, parent=ADAPTER)
    write(tree.pci(VF), {"sriov_vf_msix_count": "0"})


def remove_vf(tree):
    tree.unplug("mlx5_1")
    shutil.rmtree(tree.pci(VF))


CHANGES = {
    "rename-adapter": lambda tree: tree.rename("mlx5_0", "ibp16s0"),
    "rename-vf": lambda tree: tree.rename("mlx5_1", "ibp16s0v0"),
    "unbind-vf": lambda tree: tree.unbind("mlx5_1"),
    "remove-vf": remove_vf,
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("port, verdict", [(ETHERNET, "no-infiniband"), (ACTIVE, "ready")], ids=["ethernet", "ib"])
def test_no_moment_of_a_change_fails_a_healthy_host(lines_at_each_moment, port, verdict, change):
    def build(tree):
        tree.add("mlx5_0", port, address=ADAPTER)
        add_vf(tree, port)
    lines = lines_at_each_moment(build, CHANGES[change])
    assert {line: moments for line, moments in lines.items() if not line.startswith(f"{verdict}: ")} == {}


def test_a_vf_that_has_lost_its_parent_link_is_no_adapter(ib, tree):
    # The kernel takes the link away before it stops the driver of the VF.
    tree.add("mlx5_0", ACTIVE, address=ADAPTER)
    add_vf(tree, ACTIVE)
    (tree.pci(VF) / "physfn").unlink()
    assert ib.check("--min-ports=all")["message"] == "ready: 1/1 ports"
    tree.unbind("mlx5_1")
    assert ib.check("--min-ports=all")["message"] == "ready: 1/1 ports"


def test_a_sub_function_without_ports_is_no_adapter(ib, tree):
    tree.add("mlx5_0", ETHERNET, address=ADAPTER)
    tree.add("mlx5_1", address=ADAPTER, pci_class="0x020000", sub_function="mlx5_core.sf.2")
    assert ib.outcome() == "no-infiniband"


def test_an_adapter_that_stays_without_ports_is_still_awaited(ib, tree):
    tree.add("mlx5_0")
    assert ib.outcome() == "no-driver"
