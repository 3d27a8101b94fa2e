# shellcheck shell=bash
# Under the strict drop-in, on a node whose subnet manager comes after the deadline.

before_boot() {
  configure '[Gate]' Timeout=2s
  systemctl --quiet enable ib-ready
  enable_slurm strict
  add_port init mlx5_0
}

slurmd_was_refused() { (($(property slurmd NRestarts) >= 1)); }

test_the_boot_goes_on_after_the_deadline_but_slurmd_does_not_start() {
  logged '*no-sm: mlx5_0:1*' IB_EVENT=timeout
  eventually unit_is multi-user.target active
  eventually slurmd_was_refused
  prints 0 property slurmd ExecMainStartTimestampMonotonic
}

test_slurmd_starts_by_itself_when_the_link_comes() {
  link_active mlx5_0
  within 120 unit_is slurmd active
  job_runs
}

test_neither_a_lost_link_nor_a_failed_restart_of_the_gate_stops_slurmd() {
  local pid
  pid=$(property slurmd MainPID)
  link_down mlx5_0
  not systemctl restart ib-ready
  unit_is slurmd active
  prints "$pid" property slurmd MainPID
}
