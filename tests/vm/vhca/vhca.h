/* SPDX-License-Identifier: GPL-2.0-or-later OR MIT */
/*
 * vhca: a scriptable host channel adapter for test VMs. It registers with the kernel's real RDMA
 * and PCI cores, so sysfs, uevents, netlink and verbs are the real ones.
 */
#ifndef VHCA_H
#define VHCA_H

#include <linux/platform_device.h>
#include <rdma/ib_pma.h>
#include <rdma/ib_smi.h>
#include <rdma/ib_verbs.h>

#define VHCA_MAX_PORTS 4
#define VHCA_MAX_PKEYS 32

enum vhca_verb {
	VHCA_OPEN,
	VHCA_ALLOC_PD,
	VHCA_REG_MR,
	VHCA_CREATE_CQ,
	VHCA_CREATE_QP,
	VHCA_READ_COUNTERS,
	VHCA_VERBS
};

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
	union ib_gid gid;
	u16 pkeys[VHCA_MAX_PKEYS];
	u32 capabilities;
	struct ib_port_info written; /* by the subnet manager */
	u8 switch_port;		     /* 0 if it has none */
	u32 loses_from;		     /* bytes in a packet */
	u32 pace;		     /* MB/s, or 0 for no limit */
	u64 busy_until;
	u64 ack_timeouts;
	bool garbles;
};

struct vhca_options {
	struct device *pci;
	bool fabric, switched, no_counters, no_disassociate, no_provider, grh, sm_disabled;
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
	int refusals[VHCA_VERBS];
	bool fabric, switched, grh, sm_lives;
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
void vhca_raise_event(struct vhca *hca, u32 number, enum ib_event_type type);
void vhca_stall(struct vhca *hca, bool stalled);

/* counters.c */
int vhca_set_counter(struct vhca_port *port, const char *name, u64 value);
int vhca_process_mad(struct ib_device *ib, int flags, u32 number, const struct ib_wc *wc,
		     const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
		     size_t *out_size, u16 *out_pkey_index);

/* One from each file of that name. */
extern const struct ib_device_ops vhca_agent_ops, vhca_completion_ops, vhca_counter_ops,
	vhca_datagram_ops, vhca_fabric_ops, vhca_memory_ops, vhca_queue_pair_ops;

/* switch.c */
int vhca_switch_plug(struct vhca_port *port);
void vhca_switch_unplug(struct vhca_port *port);
void vhca_switch_follow(const struct vhca_port *port);
void vhca_switch_set_mtu(enum ib_mtu reported, enum ib_mtu carried);
void vhca_switch_reset(void);

/* pci.c */
int vhca_plug(const char *address, bool management);
struct device *vhca_pci_function(const char *address);
void vhca_unplug_all(void);

#endif
