# shellcheck shell=bash
# The fabric rules through the kernel's ib_mad and ib_umad, under the shipped units.
# kernel: 6.1

# The other scenarios of the boot expect no ib_umad.
unload_umad() {
  systemctl stop ib-ready ib-ready-monitor
  eventually modprobe -r ib_umad
}

holds_umad() { unit_holds "$1" '/dev/infiniband/umad*'; }

add_fabric() {
  trap unload_umad EXIT
  configure '[Require]' LiveSM=yes Reach=9 'Neighbor=leaf1[3]' "$@"
  add_port active mlx5_0 fabric
}

test_the_gate_waits_for_ib_umad_and_then_for_a_live_SM() {
  add_fabric
  start_gate
  gate_awaits 'no-access: mlx5_0:1'
  modprobe ib_umad
  eventually holds_umad ib-ready
  gate_awaits 'sm-silent: mlx5_0:1 gets no answer'
  vhca sm mlx5_0 1
  # From a new LID, as a standby would take over. That spares the test the pause before a retry.
  vhca set mlx5_0 1 4 5 7 2
  gate_opens
}

test_root_gets_the_answers_of_the_fabric_and_other_users_get_no_access() {
  trap unload_umad EXIT
  modprobe ib_umad
  add_port active mlx5_0 fabric
  vhca sm mlx5_0 1
  exits 0 'ready: *' ib-ready --check --live-sm
  exits 3 'no-access: mlx5_0:1 *' as_nobody ib-ready --check --live-sm
  exits 1 'wrong-neighbor: *leads to leaf1\[3\]*' ib-ready --check --neighbor=leaf2
  exits 0 '*mlx5_0*leaf1*' ib-ready --links
}

test_the_monitor_holds_no_umad_handle_between_looks() {
  add_fabric '[Monitor]' Interval=1h
  modprobe ib_umad
  vhca sm mlx5_0 1
  systemctl start ib-ready-monitor
  eventually prints '*ready: 1/1 ports*' property ib-ready-monitor StatusText
  eventually not holds_umad ib-ready-monitor
  rmmod ib_umad
  unit_is ib-ready-monitor active
}
