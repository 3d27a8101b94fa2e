// SPDX-License-Identifier: GPL-2.0-or-later OR MIT
/* What the RDMA core makes counters/ and hw_counters/ in sysfs from. */
#include "vhca.h"

#define COUNTER(name, field)                                                                       \
	{                                                                                          \
		name, offsetof(struct vhca_port, field), sizeof_field(struct vhca_port, field)     \
	}

static const struct counter {
	const char *name;
	size_t offset, size;
} counters[] = {
	COUNTER("symbol_error", errors.symbol_error_counter),
	COUNTER("link_error_recovery", errors.link_error_recovery_counter),
	COUNTER("link_downed", errors.link_downed_counter),
	COUNTER("port_rcv_errors", errors.port_rcv_errors),
	COUNTER("port_xmit_discards", errors.port_xmit_discards),
	COUNTER("port_xmit_wait", errors.port_xmit_wait),
	COUNTER("port_xmit_data", traffic.port_xmit_data),
	COUNTER("port_rcv_data", traffic.port_rcv_data),
	COUNTER("port_xmit_packets", traffic.port_xmit_packets),
	COUNTER("port_rcv_packets", traffic.port_rcv_packets),
};

static ulong counter_reads;
module_param(counter_reads, ulong, 0644);

/* Counters are big-endian and stick at their maximum. */
static void store(u8 *field, size_t size, u64 value)
{
	__be64 wire = cpu_to_be64(min(value, U64_MAX >> (64 - 8 * size)));

	memcpy(field, (u8 *)&wire + sizeof(wire) - size, size);
}

int vhca_set_counter(struct vhca_port *port, const char *name, u64 value)
{
	const struct counter *counter;

	for (counter = counters; counter < counters + ARRAY_SIZE(counters); counter++) {
		if (!strcmp(counter->name, name)) {
			store((u8 *)port + counter->offset, counter->size, value);
			return 0;
		}
	}
	return -EINVAL;
}

int vhca_process_mad(struct ib_device *ib, int flags, u32 number, const struct ib_wc *wc,
		     const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
		     size_t *out_size, u16 *out_pkey_index)
{
	const struct ib_class_port_info info = { .capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH };
	const struct vhca_port *port = &to_vhca(ib)->ports[number];
	u8 *data = ((struct ib_pma_mad *)out)->data;

	counter_reads++;
	if (to_vhca(ib)->error || to_vhca(ib)->refusals[VHCA_READ_COUNTERS])
		return IB_MAD_RESULT_FAILURE;
	if (in->mad_hdr.attr_id == IB_PMA_CLASS_PORT_INFO)
		memcpy(data, &info, sizeof(info));
	else if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS)
		memcpy(data, &port->errors, sizeof(port->errors));
	else if (in->mad_hdr.attr_id == IB_PMA_PORT_COUNTERS_EXT)
		memcpy(data, &port->traffic, sizeof(port->traffic));
	else
		return IB_MAD_RESULT_FAILURE;
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

static struct rdma_hw_stats *alloc_stats(struct ib_device *ib, u32 number)
{
	static const struct rdma_stat_desc names[] = { { .name = "local_ack_timeout_err" } };

	return rdma_alloc_hw_stats_struct(names, ARRAY_SIZE(names), RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

static int get_stats(struct ib_device *ib, struct rdma_hw_stats *stats, u32 number, int index)
{
	if (to_vhca(ib)->error)
		return -to_vhca(ib)->error;
	stats->value[0] = to_vhca(ib)->ports[number].ack_timeouts;
	return stats->num_counters;
}

const struct ib_device_ops vhca_counter_ops = {
	.alloc_hw_port_stats = alloc_stats,
	.get_hw_stats = get_stats,
};
