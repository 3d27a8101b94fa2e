"""What only the portable packages can pass. tools/portability names this file, as pytest does not find it."""
import platform
import re
import sys
from pathlib import Path

import pytest

from support.process import run

TESTS = Path(__file__).parents[1]

# The newest symbol version of each library on EL 8.2: glibc 2.28, systemd 239, rdma-core 26.
# libnl has versions there and none on Debian, so the program may ask for none.
EL8 = {"ld-linux-x86-64.so.2": "GLIBC_2.3", "ld-linux-aarch64.so.1": "GLIBC_2.17",
       "libc.so.6": "GLIBC_2.28", "libm.so.6": "GLIBC_2.28",
       "libsystemd.so.0": "LIBSYSTEMD_239", "libibverbs.so.1": "IBVERBS_1.7", "libibumad.so.3": "IBUMAD_1.1",
       "libibmad.so.5": "IBMAD_1.3", "libnl-3.so.200": "", "libnl-route-3.so.200": ""}


def output(*command):
    result = run(command, timeout=900)
    assert result.code == 0, result
    return result.out


def ordinal(version):
    name, _, number = version.partition("_")
    return name, [int(part) for part in number.split(".") if part]


@pytest.fixture
def program(unpacked):
    return unpacked / "usr/bin/ib-ready"


@pytest.fixture
def arch(request):
    return "aarch64" if request.config.getoption("--arm") else platform.machine()


def test_the_packages_name_the_architecture_of_the_program(program, deb, rpm, arch, tmp_path):
    machine, debian_name = {"x86_64": ("X86-64", "amd64"), "aarch64": ("AArch64", "arm64")}[arch]
    assert re.search(f"Machine:.* {machine}\n", output("readelf", "--file-header", program))
    assert output("dpkg-deb", "--field", deb, "Architecture").strip() == debian_name
    assert output("rpm", f"--dbpath={tmp_path}", "--query", "--package", "--queryformat=%{ARCH}", rpm) == arch


def test_its_segments_suit_the_largest_pages(program, arch):
    """EL8's Arm kernel has 64 KiB pages. The loader protects only whole pages of the relocated data."""
    page = {"x86_64": 4096, "aarch64": 65536}[arch]
    headers = [line.split() for line in output("readelf", "--segments", "--wide", program).splitlines()]
    loads = [[int(row[column], 16) for column in (1, 2, -1)] for row in headers if row[:1] == ["LOAD"]]
    assert loads and all(align % page == (address - offset) % page == 0 for offset, address, align in loads), loads
    [relro_end] = [int(row[2], 16) + int(row[5], 16) for row in headers if row[:1] == ["GNU_RELRO"]]
    assert relro_end % page == 0


def test_it_needs_only_libraries_and_symbol_versions_that_el8_has(program):
    assert set(re.findall(r"Shared library: \[(.*)\]", output("readelf", "--dynamic", program))) <= set(EL8)
    needs = output("readelf", "--version-info", program).partition("Version needs")[2].split("File: ")[1:]
    wanted = [(need.split()[0], version) for need in needs for version in re.findall(r"Name: (\S+)", need)]
    assert ("libibverbs.so.1", "IBVERBS_1.1") in wanted
    for library, version in wanted:
        (name, number), (el8_name, newest) = ordinal(version), ordinal(EL8[library])
        assert name == el8_name and number <= newest, (library, version)


def test_it_has_no_run_path(program):
    assert not re.search("RPATH|RUNPATH", output("readelf", "--dynamic", program))


def test_it_starts_without_a_warning(program, runnable):
    result = run([runnable(program), "--version"], {"LD_BIND_NOW": "1"})
    assert (result.code, result.err) == (0, "")


@pytest.mark.no_qemu("the only libsystemd at hand for Arm is Debian 11's, which needs glibc 2.30")
def test_it_does_its_main_job_under_glibc_2_28(program, tmp_path):
    root = output(TESTS.parent / "tools/conda", "sysroot_linux-64=2.28", "rdma-core=28.9", "libsystemd0=249",
                  "libnl").strip()
    glibc = f"{root}/x86_64-conda-linux-gnu/sysroot/lib64"
    loader = [f"{glibc}/ld-2.28.so", "--inhibit-cache", "--library-path", f"{glibc}:{root}/lib"]
    loaded = re.findall(r"=> (\S+)", output(*loader, "--list", program))
    assert f"{glibc}/libc.so.6" in loaded and all(path.startswith(root) for path in loaded), loaded

    wrapper = tmp_path / "ib-ready"
    wrapper.write_text(f'#!/bin/sh\nexec {" ".join(loader)} {program} "$@"\n')
    wrapper.chmod(0o755)
    assert run([wrapper, "--version"], {"LD_BIND_NOW": "1"}).err == ""
    result = run([sys.executable, TESTS / "package/main_job.py", wrapper], {"PYTHONPATH": str(TESTS)}, timeout=120)
    assert result.code == 0, result.err


def test_the_rpm_names_libraries_and_no_rdma_package(rpm, tmp_path):
    """MLNX_OFED brings the same libraries, in packages with other versions and in part other names."""
    required = output("rpm", f"--dbpath={tmp_path}", "--query", "--package", "--requires", rpm).splitlines()
    assert {line.split("(")[0] for line in required} - set(EL8) <= {
        "/bin/bash", "/bin/sh", "config", "rpmlib", "rtld", "systemd"}
    assert {"libc.so.6(GLIBC_2.28)(64bit)", "libibverbs.so.1(IBVERBS_1.1)(64bit)"} <= set(required)


def test_the_deb_accepts_debian_11_and_mlnx_ofed_5(deb):
    oldest = {"libc6": "2.28", "libsystemd0": "247", "libnl-3-200": "3.4.0", "libnl-route-3-200": "3.4.0",
              **dict.fromkeys(["libibverbs1", "libibumad3", "libibmad5"], "28")}
    dependencies = output("dpkg-deb", "--field", deb, "Depends").strip().split(", ")
    assert {dependency.split()[0] for dependency in dependencies} == set(oldest)
    for dependency in dependencies:
        name, relation, version = re.fullmatch(r"(\S+) \((\S+) (\S+)\)", dependency).groups()
        assert run(["dpkg", "--compare-versions", oldest[name], relation, version]).code == 0, dependency
