# shellcheck shell=bash
# A node that keeps no record over a reboot. Slurm's reason is the only evidence of the rail that it has lost.
# kernel: 6.1

before_boot() {
  add_port down mlx5_0
  add_port active mlx5_1
  add_port active mlx5_3
  if has_rebooted; then
    add_port down mlx5_2
    return
  fi
  add_port active mlx5_2
  echo 'state /var/lib/ib-ready tmpfs defaults 0 0' >>/etc/fstab
  follow_slurm_setup
  configure '[Monitor]' Interval=2s
}

test_a_node_that_was_drained_with_two_of_three_ports_stays_drained_after_a_reboot() {
  if ! has_rebooted; then
    job_runs
    link_down mlx5_2
    eventually reason_is 'no-link: mlx5_2:1 * (2/3 ports ready) *'
  fi
  reboot_once
  within 120 unit_is slurmd active
  eventually health_check
  exits 1 'no-link: mlx5_2:1 * (2/3 ports ready)' as_nobody ib-ready --check
  eventually node_is drained
  reason_is 'no-link: mlx5_2:1 * (2/3 ports ready) *'
}

test_it_returns_with_the_rail() {
  link_active mlx5_2
  job_runs
}
