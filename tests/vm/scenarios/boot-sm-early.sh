# shellcheck shell=bash
# The host of the subnet manager, ordered as Debian's opensm.service is.
# kernel: 6.12

before_boot() {
  enable_sm Before=network.target Wants=network.target
  want_network_online
  add_port init mlx5_0
}

test_an_SM_before_network_target_runs_while_the_gate_waits() {
  gate_awaits 'no-sm: '
  unit_is opensm active
  started_after ib-ready network.target
  link_active mlx5_0
  gate_opens
  boot_had_no_cycle
}
