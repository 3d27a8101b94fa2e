# shellcheck shell=bash
# --counters on the counters/ folder that the kernel makes from the adapter's performance agent.
# kernel: 6.1

test_totals_are_in_bytes_and_know_a_saturated_counter() {
  add_port active mlx5_0
  vhca count mlx5_0 1 symbol_error 12
  vhca count mlx5_0 1 link_downed 1000
  vhca count mlx5_0 1 port_xmit_data 5000000000
  json_holds '.window_seconds == null and (.ports[0].counters |
    .symbol_error == {value: 12, state: "ok"} and .link_downed.state == "saturated" and
    .port_xmit_bytes == {value: 20000000000, state: "ok"})' as_nobody ib-ready --counters --json
  exits 0 '*mlx5_0*symbol_error*12*' ib-ready --counters
}

test_a_window_gives_the_change_and_knows_a_reset() {
  local reads
  add_port active mlx5_0
  vhca count mlx5_0 1 symbol_error 100
  vhca count mlx5_0 1 port_rcv_errors 40
  vhca count mlx5_0 1 port_rcv_data 1000
  reset_tally counter_reads
  ib-ready --counters
  reads=$(tally counter_reads)

  reset_tally counter_reads
  ib-ready --counters --window=3s --json >/tmp/window.json &
  eventually tally_reaches counter_reads "$reads"
  vhca count mlx5_0 1 symbol_error 107
  vhca count mlx5_0 1 port_rcv_errors 0
  vhca count mlx5_0 1 port_rcv_data 1250
  wait $!
  json_holds '.window_seconds >= 3 and (.ports[0].counters | .symbol_error == {value: 7, state: "ok"} and
    .port_rcv_errors.state == "reset" and .port_rcv_bytes.value == 1000)' cat /tmp/window.json
}

test_adapters_without_a_working_agent_show_no_figures_and_hide_nothing() {
  add_port active mlx5_0 no-counters
  add_port active mlx5_1
  add_port active mlx5_2
  vhca fail mlx5_1 5
  vhca count mlx5_2 1 symbol_error 3
  json_holds '[.ports[] | select(any(.counters[]; .value != null)) | [.device, .counters.symbol_error.value]]
    == [["mlx5_2", 3]]' ib-ready --counters --json
}

test_counters_that_the_firmware_refuses_drain_no_node_but_dead_firmware_does() {
  local rule
  add_port active mlx5_0
  vhca refuse mlx5_0 counters 1
  for rule in --max-flaps=2/1h --max-link-errors=10/1h; do
    exits 3 'unsupported: mlx5_0:1 *the firmware refuses it*' ib-ready --check $rule
  done
  vhca fail mlx5_0 5
  exits 1 'unreadable: *' ib-ready --check --max-flaps=2/1h
}
