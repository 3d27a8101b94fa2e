# shellcheck shell=bash
# What wakes the sandboxed gate: verbs events where it can have them, and a timer behind them.

# Milliseconds that N more port queries take, with the command run before each.
time_queries() {
  local now started count
  await_queries 1
  read_clock
  started=$now
  for ((count = 0; count < $1; count++)); do
    reset_tally queries
    "${@:2}" "$count"
    until tally_reaches queries 1; do pause 0.005; done
  done
  read_clock
  echo $((now - started))
}

# Load only ever slows the gate, so callers repeat this until it holds once.
looks_every() { between 0 "$(time_queries "$2" true)" $(($1 * $2)); }

change_lid() { vhca set mlx5_0 1 2 5 $((100 + $1)) 0; }
# The timer alone would take 2500 ms.
events_wake_it() { between 0 "$(time_queries 10 change_lid)" 1500; }

test_verbs_events_arrive_when_ib_uverbs_loads_after_the_start() {
  rmmod ib_uverbs
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: '
  [[ ! -d /sys/module/ib_uverbs ]]
  modprobe ib_uverbs
  eventually subscribed ib-ready
  eventually not looks_every 200 10
  eventually events_wake_it
  link_active mlx5_0
  gate_opens
}

test_a_lost_event_costs_at_most_300_ms() {
  add_port init mlx5_0
  start_gate
  eventually subscribed ib-ready
  gate_awaits 'no-sm: '
  eventually looks_every 300 5
  link_active_unannounced mlx5_0
  gate_opens
}

test_without_a_libibverbs_provider_the_timer_does() {
  add_port init mlx5_0 no-provider
  exits 255 '*No IB devices found*' ibv_devinfo
  start_gate
  gate_awaits 'no-sm: '
  eventually looks_every 300 5
  link_active mlx5_0
  gate_opens
}
