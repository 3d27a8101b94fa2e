# shellcheck shell=bash
# The wait ends on time, whatever the adapter or the clock does.
# kernel: 6.12

# gave_up_after SECONDS: by the gate's own clock, since under emulation systemd needs seconds to set up the sandbox.
gave_up_after() {
  eventually json_holds ".IB_ELAPSED_USEC | tonumber / 1e6 | . >= $1 and . < $1 + 2" journal --output=json IB_EVENT=timeout
  between $(($1 * 1000)) "$(gate_took)" $(($1 * 1000 + 20000))
  # The unit fails with its main process, and does not wait out TimeoutStopSec= for a stuck child.
  local exited
  exited=$(property ib-ready ExecMainExitTimestampMonotonic)
  between 0 $((($(property ib-ready StateChangeTimestampMonotonic) - exited) / 1000)) 3000
}

test_the_unit_fails_at_the_deadline_with_the_cause() {
  configure '[Gate]' Timeout=2s
  add_port down mlx5_0
  # Or udev's work on the first adapter takes the one processor, and counts as the gate's time.
  udevadm settle
  start_gate
  gate_fails 'no-link: mlx5_0:1'
  gave_up_after 2
  logged '*+[23].???s] no-link: mlx5_0:1*' IB_EVENT=timeout IB_REASON=no-link
}

test_systemd_sets_no_deadline_of_its_own() {
  prints infinity property ib-ready TimeoutStartUSec
}

test_the_deadline_holds_while_firmware_is_stuck() {
  local now started
  configure '[Gate]' Timeout=3s
  add_port active mlx5_0
  vhca stall mlx5_0
  start_gate
  gate_fails 'stalled: *mlx5_0:1'
  gave_up_after 3
  read_clock
  started=$now
  # The pipe closes only if the stuck child does not hold it.
  exits 1 'stalled: *mlx5_0:1*' ib-ready --check --timeout=1s
  read_clock
  between 1000 $((now - started)) 4900 # without the flag it ends after 5 s
}

processes_are_at_most() { between 0 "$(pgrep --count '^ib-ready')" "$1"; }

test_checks_of_stuck_firmware_do_not_pile_up_children() {
  add_port active mlx5_0
  vhca stall mlx5_0
  for _ in {1..6}; do
    exits 1 'stalled: *mlx5_0:1*' ib-ready --check --timeout=1s
    exits 1 'stalled: *mlx5_0:1*' as_nobody ib-ready --check --timeout=1s
  done
  within 10 processes_are_at_most 2
  vhca resume mlx5_0
  exits 0 'ready: 1/1 ports' ib-ready --check
  exits 0 'ready: 1/1 ports' as_nobody ib-ready --check
}

test_firmware_that_recovers_opens_the_gate() {
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: '
  vhca stall mlx5_0
  gate_awaits 'stalled: '
  link_active mlx5_0
  vhca resume mlx5_0
  gate_opens
}

test_stuck_and_unreadable_adapters_do_not_hide_a_healthy_one() {
  add_port active mlx5_0
  add_port active mlx5_1
  add_port init mlx5_2
  vhca stall mlx5_0
  vhca fail mlx5_1 5
  start_gate
  gate_awaits 'no-sm: mlx5_2:1'
  link_active mlx5_2
  gate_opens
  json_holds '[.ports[].reason] == ["stalled", "unreadable", null]' ib-ready --check --json --timeout=4s
}

test_a_kernel_before_5_4_is_read_through_sysfs() {
  add_port active mlx5_0
  reset_tally queries
  exits 0 'ready: *' ib-ready --check
  not tally_reaches queries 3
  reset_tally queries
  exits 0 'ready: *' setarch --uname-2.6 ib-ready --check
  tally_reaches queries 5
}

test_the_wall_clock_neither_shortens_nor_stretches_the_wait() {
  configure '[Gate]' Timeout=10min
  add_port init mlx5_0 no-provider
  start_gate
  gate_awaits 'no-sm: '
  date --set='+1 day'
  await_queries 3
  gate_awaits 'no-sm: '

  configure '[Gate]' Timeout=3s
  systemctl stop ib-ready
  start_gate
  await_queries 1
  date --set='-1 day'
  gate_fails 'no-sm: '
  gave_up_after 3
}
