# shellcheck shell=bash
# The guest's side of tests/vm/bench. The lab runs these as tests, but they judge no figure.

readonly samples=21

sample() {
  # The LIDs come first, as from a real SM, so that ACTIVE is a single event.
  vhca set mlx5_0 1 3 5 7 1
  /lab/stopwatch "$2" "${@:3}" >>"/tmp/$1.samples"
}

# Sets least, median and most, in microseconds.
summarise() {
  local sorted
  mapfile -t sorted < <(sort -n "/tmp/$1.samples")
  least=${sorted[0]} median=${sorted[samples / 2]} most=${sorted[-1]}
}

test_latency() {
  local round delay name least median most yardstick
  add_port init mlx5_0
  for ((round = 0; round < samples; round++)); do
    # Spread over a second, so that no timer is favoured.
    delay=$((500 + 1000 * round / samples))
    sample listener $delay /lab/listener
    sample relay $delay /lab/listener --relay
    sample ib-ready $delay ib-ready
    sample poll $delay /lab/listener --poll
  done
  summarise listener
  yardstick=$median
  echo "ACTIVE to READY=1, $samples interleaved samples each:" >&3
  for name in listener relay ib-ready poll; do
    summarise $name
    printf '  %-10s median %8.2f ms  (%.2f to %.2f)  %7.2f x listener\n' \
      $name "${median}e-3" "${least}e-3" "${most}e-3" "$((1000 * median / yardstick))e-3" >&3
  done
}

count_queries() {
  reset_tally queries
  reset_tally ethernet_queries
  "$@"
  printf '  %-18s %3d, of them %d on Ethernet\n' "$*" "$(tally queries)" "$(tally ethernet_queries)" >&3
}

test_queries() {
  local rail
  for rail in {0..7}; do add_port active "mlx5_$rail"; done
  add_ethernet irdma0
  udevadm settle
  echo "Port queries on 8 rails and one Ethernet port:" >&3
  count_queries ib-ready --check
  count_queries ibstat
}
