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
  least=${sorted[0]} median=${sorted[${#sorted[@]} / 2]} most=${sorted[-1]}
}

test_latency() {
  local round delay name least median most yardstick
  add_port init mlx5_0
  for ((round = 0; round < samples; round++)); do
    # Spread over a second, so that no timer is favoured.
    delay=$((500 + 1000 * round / samples))
    sample listener $delay /lab/listener
    sample ib-ready $delay ib-ready
    sample poll $delay /lab/listener --poll
  done
  summarise listener
  yardstick=$median
  echo "ACTIVE to READY=1, $samples interleaved samples each; the aim is 3 times the listener:" >&3
  for name in listener ib-ready poll; do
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

# Sets $gbps to what ib_write_bw reaches with 64 KiB from that adapter to the other.
write_bw() {
  local options=(--report_gbits --CPU-freq --iters=500 --tx-depth=16 --noPeak --inline_size=0)
  ib_write_bw "${options[@]}" --ib-dev="$2" >/dev/null &
  eventually ib_write_bw "${options[@]}" --ib-dev="$1" 127.0.0.1
  wait
  gbps=$(awk '$1 == 65536 { print $4 }' /tmp/last-try)
}

test_throughput() {
  local pace gbps
  modprobe ib_umad
  add_port init mlx5_0 switched
  add_port init mlx5_1 switched
  start_opensm mlx5_0
  eventually ib-ready --check --min-ports=2 --live-sm
  echo "Gb/s with messages of 64 KiB from a paced port:" >&3
  for pace in 10 25 50; do
    vhca pace mlx5_0 1 $pace
    write_bw mlx5_0 mlx5_0
    printf '  paced to %2d MB/s: to itself, ib_write_bw %s' $pace "$gbps" >&3
    ib-ready --probe --json >/tmp/probe.json
    printf ', --probe %s' "$(jq '.ports[0].sizes[] | select(.bytes == 65536).gbps' /tmp/probe.json)" >&3
    write_bw mlx5_0 mlx5_1
    echo "; across the switch, $gbps and $(jq '.ports[0].paths[0].gbps' /tmp/probe.json)" >&3
  done
}

# Prints the microseconds until the script has logged its drain. Nothing polls meanwhile, on the one processor.
time_a_drain() {
  local now logged
  read_clock
  link_down mlx5_0
  pause "$1"
  logged=$(journal --identifier=ib-ready-slurm --output=json --lines=1 |
    jq -r 'select(.MESSAGE | startswith("drained")).__MONOTONIC_TIMESTAMP')
  between $((now * 1000)) "$logged" $((now * 1000 + $1 * 1000000))
  echo $((logged - now * 1000))
}

test_drain() {
  local setting round least median most
  add_port active mlx5_0
  systemctl start munge slurmctld slurmd
  echo "From a lost link to a drained node under ib-ready-slurm.service, 11 samples each:" >&3
  for setting in Events=yes Interval=2s; do
    configure '[Monitor]' "$setting"
    systemctl restart ib-ready-monitor ib-ready-slurm
    for round in {0..10}; do
      within 120 node_is 'idle*'
      # Spread over the interval.
      pause "$((1 + round / 5)).$((2 * round % 10))"
      time_a_drain 5 >>"/tmp/$setting.samples"
      link_active mlx5_0
    done
    summarise "$setting"
    printf '  %-12s median %5.2f s  (%.2f to %.2f)\n' "$setting" "${median}e-6" "${least}e-6" "${most}e-6" >&3
  done
}
