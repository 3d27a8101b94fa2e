// SPDX-License-Identifier: GPL-2.0-or-later OR MIT
/*
 * A PCI bus, 0001:00, whose configuration space is this file. QEMU has no device of the InfiniBand
 * class, and this way a test plugs one in when it likes.
 */
#include <linux/module.h>
#include <linux/pci.h>

#include "vhca.h"

#define FUNCTIONS 256
#define VPD_CAPABILITY 0x40
/* An ID that no real driver claims. */
#define DEVICE_ID 0xfff0
#define CLASS_INFINIBAND 0x0207
#define MULTI_FUNCTION 0x80

/* A name, the read-only fields and the end tag. The mark is that of NVSwitch management. */
static const u8 ordinary_vpd[64] = "\x82\x04\x00vhca\x90\x0d\x00VA\x0aMLX:MN=LAB\x78";
static const u8 management_vpd[64] = "\x82\x04\x00vhca\x90\x12\x00VA\x0fMLX:SMDL=SW_MNG\x78";

static struct function {
	const u8 *vpd;
	u16 vpd_address;
	struct pci_dev *dev;
} functions[FUNCTIONS];

static struct pci_bus *bus;

/* Words of VPD read. Each is slow on a real adapter. */
static ulong vpd_reads;
module_param(vpd_reads, ulong, 0644);

static u32 config_word(const struct function *function, int offset)
{
	switch (offset) {
	case PCI_VENDOR_ID:
		return DEVICE_ID << 16 | PCI_VENDOR_ID_MELLANOX;
	case PCI_COMMAND:
		return PCI_STATUS_CAP_LIST << 16;
	case PCI_CLASS_REVISION:
		return CLASS_INFINIBAND << 16;
	case PCI_CACHE_LINE_SIZE:
		return MULTI_FUNCTION << 16;
	case PCI_CAPABILITY_LIST:
		return VPD_CAPABILITY;
	case VPD_CAPABILITY:
		return (u32)(function->vpd_address | PCI_VPD_ADDR_F) << 16 | PCI_CAP_ID_VPD;
	case VPD_CAPABILITY + PCI_VPD_DATA:
		if (function->vpd_address > sizeof(ordinary_vpd) - 4)
			return 0;
		return le32_to_cpup((const __le32 *)(function->vpd + function->vpd_address));
	default:
		return 0;
	}
}

static int read_config(struct pci_bus *on, unsigned int devfn, int offset, int size, u32 *value)
{
	const struct function *function = &functions[devfn];

	*value = ~0;
	if (!function->vpd)
		return PCIBIOS_DEVICE_NOT_FOUND;
	*value = config_word(function, offset & ~3) >> 8 * (offset & 3) & U32_MAX >> 8 * (4 - size);
	return PCIBIOS_SUCCESSFUL;
}

static int write_config(struct pci_bus *on, unsigned int devfn, int offset, int size, u32 value)
{
	if (offset == VPD_CAPABILITY + PCI_VPD_ADDR) {
		functions[devfn].vpd_address = value & PCI_VPD_ADDR_MASK;
		vpd_reads++;
	}
	return PCIBIOS_SUCCESSFUL;
}

static struct pci_bus *create_bus(void)
{
	static struct pci_ops ops = { .read = read_config, .write = write_config };
#ifdef CONFIG_X86
	static struct pci_sysdata domain = { .domain = 1, .node = NUMA_NO_NODE };
	void *sysdata = &domain;
#else
	void *sysdata = NULL;
#endif
	static struct resource numbers = { .flags = IORESOURCE_BUS };
	LIST_HEAD(resources);

	pci_add_resource(&resources, &numbers);
	return pci_create_root_bus(NULL, 0, &ops, sysdata, &resources);
}

/* Parses SLOT.FUNCTION. */
static int parse_devfn(const char *address)
{
	unsigned int slot, number;

	if (sscanf(address, "%x.%x", &slot, &number) != 2 || slot > 31 || number > 7)
		return -EINVAL;
	return PCI_DEVFN(slot, number);
}

int vhca_plug(const char *address, bool management)
{
	int devfn = parse_devfn(address);

	if (devfn < 0 || functions[devfn].dev)
		return -EINVAL;
	pci_lock_rescan_remove();
	if (!bus)
		bus = create_bus();
	if (bus) {
		functions[devfn].vpd = management ? management_vpd : ordinary_vpd;
		functions[devfn].dev = pci_scan_single_device(bus, devfn);
		pci_bus_add_devices(bus);
	}
	pci_unlock_rescan_remove();
	return functions[devfn].dev ? 0 : -ENOMEM;
}

struct device *vhca_pci_function(const char *address)
{
	int devfn = parse_devfn(address);

	return devfn >= 0 && functions[devfn].dev ? &functions[devfn].dev->dev : NULL;
}

void vhca_unplug_all(void)
{
	if (!bus)
		return;
	pci_lock_rescan_remove();
	pci_stop_root_bus(bus);
	pci_remove_root_bus(bus);
	pci_unlock_rescan_remove();
	bus = NULL;
	memset(functions, 0, sizeof(functions));
}
