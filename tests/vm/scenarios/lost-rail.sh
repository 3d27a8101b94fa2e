# shellcheck shell=bash
# The main job from end to end, with no settings and a real Slurm. The node has three rails and a port without a cable.
# kernel: 6.12

# add_rail down|active N
add_rail() {
  vhca plug "$(($2 + 1)).0"
  add_port "$1" "mlx5_$2" "pci=$(($2 + 1)).0"
}

before_boot() {
  add_rail down 0
  add_rail active 1
  add_rail active 3
  if has_rebooted; then
    add_rail down 2
    return
  fi
  add_rail active 2
  follow_slurm_setup
}

# The name that udev gives to mlx5_2.
readonly rail=ibP1p0s3f0:1

test_the_gate_opens_and_a_job_runs() {
  gate_opens
  job_runs
  exits 0 'ready: 3/3 ports' as_nobody ib-ready --check
}

test_a_lost_rail_drains_the_node_with_its_name() {
  link_down mlx5_2
  eventually reason_is "no-link: $rail has no link to a switch (2/3 ports ready) *"
  node_is drained
  logged "*drained node1: *had 3 ports up before*ib-ready --forget*" --identifier=ib-ready --lines=1
  prints 'ready: *this was at boot*ib-ready --status' property ib-ready StatusText
}

test_the_node_stays_drained_over_a_reboot_and_the_gate_opens_at_once() {
  reboot_once
  gate_opens
  # The gate opens on the first ready port. The other port may not have answered by then.
  prints 'ready: [12]/[12] ports*' property ib-ready StatusText
  within 120 unit_is slurmd active
  eventually exits 1 "no-link: $rail * (2/3 ports ready)" as_nobody ib-ready --check
  health_check
  eventually node_is drained
  reason_is "no-link: $rail *"
}

test_the_node_returns_with_the_rail() {
  link_active mlx5_2
  job_runs
}

test_forgetting_the_rail_returns_the_node_without_it() {
  link_down mlx5_2
  eventually node_is drained
  exits 3 '*' as_nobody ib-ready --forget
  ib-ready --forget
  job_runs
  exits 0 'ready: 2/2 ports' ib-ready --check
}
