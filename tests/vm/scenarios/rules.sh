# shellcheck shell=bash
# A fleet's rules, under the shipped unit.
# kernel: 6.1

test_eight_rails_come_up_one_by_one_and_storage_does_not_stand_in() {
  local rail
  configure '[Require rails]' 'Ports=rail*' MinPorts=8 '[Require storage]' Ports=storage0
  for rail in {0..7}; do add_port init "rail$rail"; done
  add_port active storage0
  add_port active spare0
  start_gate
  for rail in {0..7}; do
    gate_awaits "no-sm: *rail7:1*; group rails ($rail/8 ports ready)"
    link_active "rail$rail"
  done
  gate_opens
}

# Runs the command a second into the settle time. The gate must then take all of it again.
settle_starts_again_after() {
  local now
  configure '[Gate]' Settle=6s
  add_port active mlx5_0
  start_gate
  gate_awaits 'settling: '
  eventually subscribed ib-ready
  pause 1
  read_clock
  "$@"
  gate_opens
  between 6000 $(($(property ib-ready ActiveEnterTimestampMonotonic) / 1000 - now)) 30000
}

# Over before the gate can look, so only the events tell of it.
flap() {
  link_down mlx5_0
  link_active mlx5_0
}

test_a_flap_restarts_the_settle_time() {
  settle_starts_again_after flap
}

test_rising_link_errors_restart_the_settle_time() {
  settle_starts_again_after vhca count mlx5_0 1 symbol_error 50
  logged '*link-errors: *mlx5_0:1*' IB_REASON=link-errors
}

test_MinMTU() {
  configure '[Require]' MinMTU=4096
  add_port active mlx5_0
  vhca mtu mlx5_0 1 2048
  start_gate
  gate_awaits 'small-mtu: mlx5_0:1'
  exits 1 'small-mtu: *2048*' as_nobody ib-ready --check
  vhca mtu mlx5_0 1 4096
  gate_opens
}

test_MinRate() {
  configure '[Require]' MinRate=HDR
  add_port active mlx5_0
  vhca rate mlx5_0 1 1 64
  start_gate
  gate_awaits 'slow-link: mlx5_0:1'
  vhca rate mlx5_0 1 2 64
  gate_opens
}

# shellcheck disable=SC2317 # the recipe calls these stand-ins
test_the_fleet_recipe_shows_each_MTU() {
  add_port active mlx5_0
  add_port active mlx5_1
  vhca mtu mlx5_1 1 2048
  clush() { "${@:4}"; }
  clubak() { cat; }
  export -f clush clubak
  prints 'node1: 1 x firmware *, MTU 2048; 1 x firmware *, MTU 4096' follow integrations.md 'A whole fleet' 1
}
