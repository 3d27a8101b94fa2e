"""Builds a fake /sys that may change while ib-ready reads it."""
from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

# A value of None makes the read fail, as when firmware returns an error.
Files = Mapping[str, str | None]

POLLING = {"state": "1: DOWN", "phys_state": "2: Polling", "lid": "0xffff", "sm_lid": "0x0",
           "rate": "10 Gb/sec (4X SDR)"}
DISABLED = {**POLLING, "phys_state": "3: Disabled"}
INIT = {**POLLING, "state": "2: INIT", "phys_state": "5: LinkUp", "rate": "200 Gb/sec (4X HDR)"}
ARMED = {**INIT, "state": "3: ARMED", "lid": "0x12", "sm_lid": "0x1"}
ACTIVE = {**ARMED, "state": "4: ACTIVE"}
ETHERNET = {**ACTIVE, "link_layer": "Ethernet", "lid": "0x0", "sm_lid": "0x0", "rate": "100 Gb/sec (4X EDR)"}

INFINIBAND_CLASS, OMNI_PATH_CLASS, ETHERNET_CLASS, OTHER_NETWORK_CLASS = "0x020700", "0x020800", "0x020000", "0x028000"


def pcie(width: int, speed: float, max_width: int = 16, max_speed: float = 32) -> Files:
    return {"current_link_width": str(width), "current_link_speed": f"{speed:.1f} GT/s PCIe",
            "max_link_width": str(max_width), "max_link_speed": f"{max_speed:.1f} GT/s PCIe"}


def replace(path: Path, content: str | bytes) -> None:
    """Writes by rename, since sysfs never shows half a value."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        path.rmdir()
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content if isinstance(content, bytes) else content.encode())
    draft.replace(path)


def write(folder: Path, files: Files) -> None:
    # The state goes last, so that a port is never ACTIVE with the values of its earlier state.
    for name, text in sorted(files.items(), key=lambda item: item[0] == "state"):
        if text is None:
            (folder / name).unlink(missing_ok=True)
            (folder / name).mkdir(parents=True)
        else:
            replace(folder / name, text + "\n")


def link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.is_symlink():
        # Like the kernel's links, it ends in the target's name even if that is an ancestor.
        path.symlink_to(Path(os.path.relpath(target.parent, path.parent), target.name))


def vpd(text: str) -> bytes:
    """Vital product data with `text` as a vendor field."""
    def resource(tag: int, body: bytes) -> bytes:
        return bytes([tag]) + len(body).to_bytes(2, "little") + body
    return resource(0x82, b"Adapter") + resource(0x90, b"VA" + bytes([len(text)]) + text.encode()) + b"\x78"


class Tree:
    """A host with a PCI bridge and, until they are added, no adapters."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.flag = f"--sysfs-root={root}"
        self._added = 0
        self._behind: dict[str, str] = {}
        (root / "class").mkdir(parents=True)
        self.function("0000:00:00.0", "0x060000", vendor="0x8086")

    def function(self, address: str, pci_class: str = INFINIBAND_CLASS, *, vendor: str = "0x15b3",
                 driver: str | None = None, parent: str | None = None, files: Files | None = None) -> Path:
        """Puts a function on the PCI bus, or updates it. One with a parent is a virtual function."""
        folder = self.pci(address)
        write(folder, {"class": pci_class, "vendor": vendor, **(files or {})})
        link(folder / "subsystem", self.root / "bus/pci")
        if driver:
            (self.root / "bus/pci/drivers" / driver).mkdir(parents=True, exist_ok=True)
            link(folder / "driver", self.root / "bus/pci/drivers" / driver)
        if parent:
            link(folder / "physfn", self.pci(parent))
        link(self.root / "bus/pci/devices" / address, folder)
        return folder

    def bridges(self, address: str, bridges: Mapping[str, Files]) -> None:
        """Adds the bridges, from the root down, that the function at `address` will lie behind."""
        self._behind.update(zip([*bridges, address][1:], bridges))
        for bridge, files in bridges.items():
            self.function(bridge, "0x060400", files=files)

    def add(self, name: str, *ports: Files, address: str | None = None, pci_class: str | None = None,
            vendor: str = "0x15b3", driver: str = "mlx5_core", parent: str | None = None,
            node_type: str = "1: CA", serial: int | None = None, sub_function: str = "") -> Path:
        """Adds an RDMA device and its PCI function. The Nth device has node GUID N00 and port GUIDs N01 and up.

        With a `serial` of N, it is the Nth device again.
        """
        self._added += 1
        serial = serial or self._added
        address = address or f"{(serial + 15) // 256:04x}:{(serial + 15) % 256:02x}:00.0"
        is_infiniband = not ports or ports[0].get("link_layer", "InfiniBand") == "InfiniBand"
        function = self.function(address, pci_class or (INFINIBAND_CLASS if is_infiniband else ETHERNET_CLASS),
                                 vendor=vendor, driver=driver, parent=parent)
        function /= sub_function
        folder = function / "infiniband" / name
        guid = f"0200:0000:00{serial >> 8:02x}:{serial & 0xff:02x}"
        write(folder, {"node_type": node_type, "node_desc": f"node1 {name}", "node_guid": f"{guid}00"})
        link(folder / "device", function)
        for number, port in enumerate(ports, start=1):
            write(folder / "ports" / str(number),
                  {"link_layer": "InfiniBand", "lid_mask_count": "0", "cap_mask": "0x2651e848", "pkeys/0": "0xffff",
                   "gids/0": f"fe80:0000:0000:0000:{guid}{number:02x}", **port})
        link(self.root / "class/infiniband" / name, folder)
        return folder

    def rails(self, *ports: Files, stem: str = "mlx5_") -> None:
        """Adds mlx5_0, mlx5_1 and so on, with one port each."""
        for index, port in enumerate(ports):
            self.add(f"{stem}{index}", port)

    def interface(self, name: str, device: str, port: int = 1, **files: str | None) -> None:
        """Adds an IPoIB interface with carrier, or updates it."""
        function = (self.device(device) / "device").resolve()
        folder = function / "net" / name
        write(folder, {"type": "32", "dev_port": str(port - 1), "mtu": "2044", "mode": "datagram",
                       "carrier": "1", "operstate": "up", "flags": "0x1003", **files})
        link(folder / "device", function)
        link(self.root / "class/net" / name, folder)

    def product(self, name: str) -> None:
        write(self.root / "class/dmi/id", {"product_name": name})

    def uuid(self, uuid: str) -> None:
        """Only root may read it. Mode 0 stands in for 0400, since the sandbox's other user owns the file."""
        write(self.root / "class/dmi/id", {"product_uuid": uuid})
        (self.root / "class/dmi/id/product_uuid").chmod(0)

    def verbs_node(self, device: str) -> Path:
        """Lists a verbs device for `device`, as ib_uverbs does, and gives the folder that unloading it removes."""
        folder = (self.device(device) / "device").resolve() / "infiniband_verbs"
        write(folder / "uverbs0", {"ibdev": device})
        return folder

    def pci(self, address: str) -> Path:
        above = self.pci(self._behind[address]) if address in self._behind else self.root / "devices/pci0000:00"
        return above / address

    def device(self, name: str) -> Path:
        return (self.root / "class/infiniband" / name).resolve()

    def port(self, name: str, number: int = 1) -> Path:
        return self.device(name) / "ports" / str(number)

    def set(self, name: str, files: Files, number: int = 1) -> None:
        write(self.port(name, number), files)

    def count(self, name: str, **counters: int) -> None:
        self.set(name, {f"counters/{counter}": str(value) for counter, value in counters.items()})

    def stall(self, name: str, file: str = "state", number: int = 1) -> None:
        """Makes reads of a port's file block, as stuck firmware does."""
        path = self.port(name, number) / file
        os.mkfifo(path.with_name(".fifo"))
        path.with_name(".fifo").replace(path)

    def rename(self, old: str, new: str) -> None:
        folder = self.device(old)
        folder.rename(folder.with_name(new))
        (self.root / "class/infiniband" / old).unlink()
        link(self.root / "class/infiniband" / new, folder.with_name(new))

    def unbind(self, name: str) -> None:
        """Takes the RDMA device away and leaves its function on the bus."""
        folder = self.device(name)
        (self.root / "class/infiniband" / name).unlink()
        folder.rename(self.root / f"gone-{name}-{folder.stat().st_ino}")
        (folder.parent.parent / "driver").unlink()

    def unplug(self, name: str) -> None:
        function = self.device(name).parent.parent
        (self.root / "bus/pci/devices" / function.name).unlink()
        self.unbind(name)
