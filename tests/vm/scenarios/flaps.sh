# shellcheck shell=bash
# A link that flaps under the health check, with a real Slurm.
# kernel: 6.12

before_boot() {
  # Not the journal, to which Debian 11's slurmctld does not log.
  echo SlurmctldLogFile=/var/log/slurm/slurmctld.log >>/etc/slurm/slurm.conf
  systemctl --quiet enable ib-ready
  enable_slurm wait
  add_port active mlx5_0
}

# flap_three_times FIRST: with a check in each outage and after it. link_downed counts on from FIRST.
flap_three_times() {
  local count
  health_check
  for count in "$1" $(($1 + 1)) $(($1 + 2)); do
    link_down mlx5_0
    vhca count mlx5_0 1 link_downed "$count"
    health_check
    link_active mlx5_0
    health_check
  done
}

# As slurmctld has logged them in this boot. A star only says that it awaits a ping.
state_changes() {
  sed -n 's/.*update_node: node node1 state set to //p' /var/log/slurm/slurmctld.log | tr -d '*' | xargs
}

readonly three_of_each='DRAINED IDLE DRAINED IDLE DRAINED IDLE'

test_by_default_three_flaps_give_three_drains_and_three_resumes() {
  within 120 node_is idle
  flap_three_times 1
  eventually prints "$three_of_each" state_changes
}

is_back() { pause 1 && health_check && node_is idle; }

test_under_MaxFlaps_they_give_one_drain_and_one_later_resume() {
  configure '[Require]' MaxFlaps=0/15s
  flap_three_times 4
  prints 'flapping: mlx5_0:1 has lost its link *' sinfo --noheader --format=%E
  exits 1 'flapping: *' as_nobody ib-ready --check
  eventually is_back
  job_runs
  prints "$three_of_each DRAINED IDLE" state_changes
}
