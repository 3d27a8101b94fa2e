# shellcheck shell=bash
# Every way of looking gives one verdict, at the least cost to the adapter.

add_one_port_of_each_kind() {
  local index=0 link
  for link in '1 2 0xffff 0' '1 3 0xffff 0' '1 5 0xffff 1' '2 5 7 1' '3 5 7 1' '5 5 7 1' \
    '4 5 7 0' '4 5 7 0xc000' '4 5 0xffff 0xbfff'; do
    vhca add "mlx5_$index" i
    vhca set "mlx5_$((index++))" 1 "$link"
  done
  # Netlink names a card's protocol after its first port.
  vhca add mlx4_0 ei
  vhca set mlx4_0 1 4 5 1 1
  link_active mlx4_0 2
  add_port active qib0
  vhca fail qib0 5
}

essentials() {
  { "$@" --check --json || true; } | jq --compact-output '[.verdict, .message,
    (.ports[] | select(.counted) | [.device, .port, .state, .phys_state, .lid, .sm_lid, .ready, .reason])]'
}

without_netlink() { systemd-run --quiet --pipe --wait --property=RestrictAddressFamilies=AF_UNIX "$@"; }

test_netlink_sysfs_and_an_unprivileged_check_agree() {
  local expected
  add_one_port_of_each_kind
  json_holds '[.ports[].reason] == ["ethernet", null, "no-link", "disabled", "port-down", "no-sm",
    "not-active", "not-active", "no-sm", "no-sm", null, "unreadable"]' ib-ready --check --json
  expected=$(essentials ib-ready)
  diff <(echo "$expected") <(essentials ib-ready --sysfs-root=/sys)
  diff <(echo "$expected") <(essentials without_netlink ib-ready)
  diff <(echo "$expected") <(essentials as_nobody ib-ready)
}

test_a_wait_queries_each_rail_once_and_a_check_twice_and_Ethernet_never() {
  local rail
  for rail in {0..7}; do add_port active "mlx5_$rail"; done
  add_ethernet irdma0
  reset_tally queries
  reset_tally ethernet_queries
  reset_tally counter_reads
  exits 0 '*ready: 8/8 ports' ib-ready --timeout=0 --min-ports=8
  prints 8 tally queries
  prints 0 tally counter_reads
  reset_tally queries
  exits 0 'ready: 8/8 ports' ib-ready --check
  prints 16 tally queries
  prints 8 tally counter_reads
  prints 0 tally ethernet_queries
}

# Four ACTIVE functions in one slot, of which one carries the mark in its VPD.
add_nvswitch_management() {
  local function
  vhca plug 2.0
  vhca plug 2.1 management
  vhca plug 2.2
  vhca plug 2.3
  for function in 0 1 2 3; do add_port active "mlx5_$function" "pci=2.$function"; done
  udevadm settle
}

test_an_unprivileged_check_learns_of_management_ports_from_the_gate() {
  add_nvswitch_management
  add_port init rail0
  exits 3 'no-access: *' as_nobody ib-ready --check
  start_gate
  gate_awaits 'no-sm: rail0:1'
  exits 1 'no-sm: rail0:1*' as_nobody ib-ready --check
  link_active rail0
  gate_opens
  systemctl stop ib-ready
  exits 0 'ready: 1/1 ports' as_nobody ib-ready --check
}

test_VPD_is_read_once_a_boot_and_management_counters_never() {
  add_nvswitch_management
  reset_tally vpd_reads
  exits 0 'no-infiniband: *' ib-ready --check
  tally_reaches vpd_reads 1
  reset_tally vpd_reads
  reset_tally counter_reads
  exits 0 'no-infiniband: *' ib-ready --check
  json_holds '.schema == 1' ib-ready --counters --json
  prints 0 tally vpd_reads
  prints 0 tally counter_reads
}
