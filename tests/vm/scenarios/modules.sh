# shellcheck shell=bash
# Looking loads no kernel module. Each test ends with a tool that does, to show that it would be seen.

rdma_modules() { cut -d' ' -f1 /proc/modules | grep -E '^(ib_|rdma_|iw_)' | xargs; }

test_no_mode_loads_ib_uverbs_or_ib_umad() {
  rmmod ib_uverbs
  add_port active mlx5_0
  systemctl start ib-ready ib-ready-monitor
  exits 0 'ready: *' ib-ready --check
  exits 0 '*mlx5_0*' ib-ready --status
  exits 0 '*mlx5_0*' ib-ready --counters
  exits 3 'unsupported: *' ib-ready --check --min-mtu=2048
  prints ib_core rdma_modules
  ibv_devices
  prints 'ib_uverbs ib_core' rdma_modules
}

test_a_host_without_RDMA_does_not_load_ib_core() {
  rmmod ib_uverbs vhca ib_core
  trap 'modprobe ib_core && insmod /lab/vhca.ko' EXIT
  systemctl start ib-ready ib-ready-monitor
  exits 0 'no-infiniband*' ib-ready --check
  exits 0 '*no-infiniband*' ib-ready --status
  prints '' rdma_modules
  rdma link
  prints ib_core rdma_modules
}
