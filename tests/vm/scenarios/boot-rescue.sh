# shellcheck shell=bash
# The way out for a node whose settings are broken and whose link is dead.
# kernel: 6.1
# cmdline: ib_ready.infiniband=off

before_boot() {
  printf '%s\n' '[Gate]' Timeuot=5s >/etc/ib-ready.conf
  want_network_online
  add_port down mlx5_0
}

test_infiniband_off_opens_the_gate_despite_a_broken_file() {
  exits 2 '*/etc/ib-ready.conf:2:*' ib-ready --check --config=/etc/ib-ready.conf
  gate_opens
  prints '*no-infiniband*' property ib-ready StatusText
  exits 0 'no-infiniband*' ib-ready --check
}
