/* SPDX-License-Identifier: GPL-2.0-or-later OR MIT */
/*
 * vhca: a scriptable host channel adapter for test VMs. It moves no data. It registers with the
 * kernel's real RDMA and PCI cores, so sysfs, uevents, netlink and verbs events are the real ones.
 */
#ifndef VHCA_H
#define VHCA_H

#include <linux/platform_device.h>
#include <rdma/ib_pma.h>
#include <rdma/ib_verbs.h>

#define VHCA_MAX_PORTS 4

struct vhca_link {
	u32 state, phys_state, lid, sm_lid;
};

struct vhca_port {
	bool ethernet;
	struct vhca_link link;
	u32 width, speed;
	enum ib_mtu mtu;
	struct ib_pma_portcounters errors;
	struct ib_pma_portcounters_ext traffic;
};

struct vhca_options {
	struct device *pci;
	bool fabric, no_counters, no_disassociate, no_provider;
};

struct vhca {
	struct ib_device ib;
	struct list_head node;
	/* The name it was added under. Commands use it, so they need not race udev's rename. */
	char label[IB_DEVICE_NAME_MAX];
	struct platform_device *platform;
	struct vhca_port ports[VHCA_MAX_PORTS + 1];
	/* Guards each port's link, so that no query sees half of a change. */
	spinlock_t lock;
	wait_queue_head_t firmware;
	bool stalled;
	int error;
	bool fabric, sm_lives;
};

static inline struct vhca *to_vhca(struct ib_device *ib)
{
	return container_of(ib, struct vhca, ib);
}

/* adapter.c */
int vhca_add(const char *label, const char *layers, const struct vhca_options *options);
void vhca_del(struct vhca *hca);
void vhca_del_all(void);
struct vhca *vhca_find(const char *label);
void vhca_set_link(struct vhca *hca, u32 number, struct vhca_link link, bool raise_events);
void vhca_stall(struct vhca *hca, bool stalled);

/* counters.c */
int vhca_set_counter(struct vhca_port *port, const char *name, u64 value);
int vhca_process_mad(struct ib_device *ib, int flags, u32 number, const struct ib_wc *wc,
		     const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
		     size_t *out_size, u16 *out_pkey_index);

/* fabric.c */
extern const struct ib_device_ops vhca_fabric_ops;

/* pci.c */
int vhca_plug(const char *address, bool management);
struct device *vhca_pci_function(const char *address);
void vhca_unplug_all(void);

#endif
