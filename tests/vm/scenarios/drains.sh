# shellcheck shell=bash
# What becomes of a verdict in a real Slurm: first by the health check alone, then by ib-ready-slurm.service.
# kernel: 6.12

before_boot() {
  systemctl --quiet enable ib-ready
  enable_slurm wait
  add_port active mlx5_0
  add_port active mlx5_1
}

both_rails() { configure '[Require]' MinPorts=2 "$@"; }
add_typo() { printf '%s\n' '[Require gpu]' 'Host=gpu*' MinPrts=8 >/etc/ib-ready.conf.d/typo.conf; }

# So that one test's failure is not the next one's.
mend() {
  rm -f /etc/ib-ready.conf.d/*
  link_active mlx5_0
  link_active mlx5_1
  ib-ready --forget
  scontrol update NodeName=node1 State=RESUME || true
  within 120 node_is idle
}

test_the_journal_ends_with_a_drain_and_what_to_try_and_then_with_the_resume() {
  within 120 node_is idle
  both_rails
  link_down mlx5_1
  health_check
  prints 'no-link: mlx5_1:1 *' sinfo --noheader --list-reasons
  logged '*drained node1: no-link: mlx5_1:1 * Try: check the cable*' --identifier=ib-ready --lines=1
  logged '*drained node1: *' --identifier=ib-ready-slurm
  logged 'health check: no-link: *' IB_REASON=no-link
  link_active mlx5_1
  health_check
  logged 'resumed node1: ready: *' --identifier=ib-ready --lines=1
  unit_is ib-ready-monitor inactive
}

test_a_saturated_link_downed_drains_the_node_until_it_is_reset() {
  mend
  both_rails MaxFlaps=2/1h
  vhca count mlx5_1 1 link_downed 255
  health_check
  reason_is 'flapping: mlx5_1:1 has link_downed saturated *'
  vhca count mlx5_1 1 link_downed 0
  ib-ready --forget
  health_check
  job_runs
}

test_with_a_typo_the_last_good_rules_drain_the_node_and_do_not_resume_it() {
  mend
  both_rails
  health_check
  add_typo
  link_down mlx5_1
  health_check
  reason_is 'no-link: mlx5_1:1 *'
  link_active mlx5_1
  exits 2 '*typo.conf:3: *' health_check
  node_is drained
  rm /etc/ib-ready.conf.d/typo.conf
  health_check
  node_is 'idle*'
}

test_InfiniBand_off_lifts_the_drain() {
  mend
  both_rails
  link_down mlx5_1
  health_check
  node_is drained
  configure '[Gate]' InfiniBand=off
  health_check
  job_runs
}

test_a_sites_own_script_adds_flags_and_names_its_slurm_conf() {
  mend
  install -D /etc/slurm/slurm.conf /site/slurm/slurm.conf
  install <(block slurm.md 'Draining and resuming' 1) /site/health-check
  link_down mlx5_1
  SLURM_CONF=/nonexistent /site/health-check
  reason_is 'no-link: mlx5_1:1 *'
}

# The limits of 30 s are below the 45 s after which the unit checks without a change.
test_the_unit_drains_on_an_event_and_spares_the_running_job() {
  mend
  both_rails '[Monitor]' Events=yes Interval=1h
  systemctl start ib-ready-slurm
  eventually subscribed ib-ready-monitor
  start_job
  link_down mlx5_1
  within 30 node_is draining
  job_ends_well
  link_active mlx5_1
  within 30 node_is 'idle*'
}

test_the_unit_goes_on_through_a_typo_and_resumes_once_it_is_mended() {
  both_rails '[Monitor]' Interval=1s
  systemctl reload ib-ready-monitor
  add_typo
  logged '*typo.conf:3: *last valid settings*' --unit=ib-ready-monitor
  link_down mlx5_1
  # The check that the typo has woken may drain first, and a link that is back by the next look is no news.
  eventually prints 'no-link: *' property ib-ready-monitor StatusText
  within 30 node_is drained
  link_active mlx5_1
  eventually reason_is 'bad-settings: *'
  node_is drained
  rm /etc/ib-ready.conf.d/typo.conf
  within 30 node_is 'idle*'
}

test_the_unit_outlasts_an_absent_slurmctld_and_catches_up() {
  local pid
  pid=$(property ib-ready-slurm MainPID)
  systemctl stop slurmctld
  link_down mlx5_1
  within 120 prints '*sinfo *neither drained nor resumed*' journal --output=cat --identifier=ib-ready-slurm
  systemctl start slurmctld
  within 90 reason_is 'no-link: mlx5_1:1 *'
  prints "$pid" property ib-ready-slurm MainPID
}

# The unit's shell has ended its check. Before 5.2, bash waits in a plain read, as it does for a child's output.
waits_for_the_FIFO() { grep -qE 'select|poll|pipe_read' "/proc/$1/wchan" && not pgrep --parent "$1"; }

# The monitor polls only when it is reloaded, so its own verdict stays the same.
test_the_unit_takes_back_a_resume_for_a_link_that_was_up_only_between_two_polls() {
  both_rails '[Monitor]' Interval=1h
  systemctl restart ib-ready-monitor
  systemctl restart ib-ready-slurm
  eventually waits_for_the_FIFO "$(property ib-ready-slurm MainPID)"
  node_is 'drained*'
  link_active mlx5_1
  exits 0 '*resumed node1: *' health_check
  # Not `idle`: slurmd may not have registered again since slurmctld's restart.
  not node_is 'drained*' 2>/dev/null
  link_down mlx5_1
  systemctl reload ib-ready-monitor
  within 30 node_is 'drained*'
}
