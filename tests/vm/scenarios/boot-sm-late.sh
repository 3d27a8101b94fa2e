# shellcheck shell=bash
# The host of a subnet manager that waits for network-online.target, and so for the gate.
# kernel: 6.12

before_boot() {
  configure '[Gate]' Wait=no Timeout=infinity
  enable_sm After=network-online.target Wants=network-online.target
  want_network_online
  add_port init mlx5_0
}

test_Wait_no_lets_an_SM_after_network_online_start() {
  eventually unit_is opensm active
  started_after opensm ib-ready
  logged '*no-sm: mlx5_0:1*' IB_VERDICT=not-ready
  boot_had_no_cycle
}

test_a_check_still_tells_the_truth() {
  exits 1 'no-sm: *' ib-ready --check
  link_active mlx5_0
  exits 0 'ready: 1/1 ports' ib-ready --check
}
