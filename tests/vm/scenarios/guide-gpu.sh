# shellcheck shell=bash
# A GPU node with eight rails goes through the tasks of guide.md. The test runs the code blocks of that page.
# kernel: 6.1
# product: package

readonly hdr=64 ndr=128

# add_rail N
add_rail() {
  vhca add "mlx5_$1" i "pci=$(($1 + 1)).0"
  vhca rate "mlx5_$1" 1 2 $ndr
  link_active "mlx5_$1"
}

before_boot() {
  local rail
  name_node gpu007
  # The guide uses the driver's own device names.
  ln -s /dev/null /etc/udev/rules.d/60-rdma-persistent-naming.rules
  systemctl --quiet enable munge slurmctld slurmd
  for rail in {0..7}; do
    vhca plug "$((rail + 1)).0"
    add_rail "$rail"
  done
}

task() { follow guide.md "$@"; }

test_set_it_up() {
  within 120 node_is idle
  dpkg --install /lab/ib-ready.deb
  exits 0 '*ready: 8/8 ports*' task 'Set it up' 1
  task 'Set it up' 2
  exits 0 '*(1024 hosts): ?Require home?*(64 hosts): ?Require rails?*0 findings*ready: 8/8 ports' task 'Set it up' 3
  task 'Set it up' 4
  unit_is ib-ready-slurm active
}

# shellcheck disable=SC2317 # the guide calls this stand-in
test_roll_it_out_under_a_job() {
  # The cluster has only this node.
  clush() {
    [[ $1 != -b ]] || shift
    if [[ $3 == --copy ]]; then test -f "$4"; else "${@:3}"; fi
  }
  export -f clush
  start_job
  exits 0 'ready: 8/8 ports' task 'Roll it out' 1
  task 'Roll it out' 2
  block guide.md 'Roll it out' 3 >>/etc/slurm/slurm.conf
  scontrol reconfigure
  job_ends_well
  job_runs
}

test_read_a_drain() {
  local sample
  sample=$(block guide.md 'Read a drain' 2)
  link_down mlx5_3
  eventually node_is drained
  diff <(echo "$sample") <(task 'Read a drain' 1)
  logged '*drained gpu007*' --identifier=ib-ready-slurm
  # The first command fails on this node, and a person goes on all the same.
  prints '*Try: check the cable*mlx5_3:1*lost*drained gpu007*' bash <(block guide.md 'Read a drain' 3)
}

test_take_a_rail_out_for_a_week() {
  task 'Take a rail out for a week' 1
  job_runs
  link_active mlx5_3
  prints '*mlx5_3*ACTIVE*ignored*' ib-ready --status
  # The ignored rail cannot stand in for another one.
  link_down mlx5_5
  eventually reason_is 'no-link: mlx5_5:1 *(6/7 ports ready)*'
  link_active mlx5_5
  task 'Take a rail out for a week' 2
  exits 0 'ready: 8/8 ports' ib-ready --check
  job_runs
}

test_replace_a_cable() {
  vhca count mlx5_3 1 link_downed 9
  eventually reason_is 'flapping: mlx5_3:1 *'
  task 'Replace a cable' 1
  job_runs
}

# The lab swaps the adapter while the node runs. The new adapter has new GUIDs.
test_replace_an_adapter() {
  task 'Replace an adapter' 1
  vhca del mlx5_3
  exits 1 'no-driver: *' task 'Replace an adapter' 2
  add_rail 3
  logged '*ready: 8/8 ports' IB_EVENT=verdict --lines=1
  reason_is 'replace adapter'
  task 'Replace an adapter' 2
  job_runs
}

test_make_an_exception_for_one_host() {
  vhca rate mlx5_0 1 2 $hdr
  eventually reason_is 'slow-link: mlx5_0:1 *'
  exits 0 '*90-gpu007.conf*MinRate=HDR*' task 'Make an exception for one host' 1
  job_runs
  exits 1 'slow-link: *(7/8 ports ready)' ib-ready --check --host=gpu008
}

test_switch_it_off_and_on_again() {
  link_down mlx5_3
  eventually node_is drained
  task 'Switch it off' 1
  job_runs
  task 'Switch it off' 2
  eventually node_is drained
}
