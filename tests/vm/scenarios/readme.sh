# shellcheck shell=bash
# A running Slurm node goes through rollout.md and the README's setup. The test runs the code blocks of those pages.
# kernel: 6.12
# product: package

before_boot() {
  if has_rebooted; then
    add_port init mlx5_0
    return
  fi
  echo 'APT::Get::Assume-Yes "true";' >/etc/apt/apt.conf.d/yes
  systemctl --quiet enable munge slurmctld slurmd
  add_port active mlx5_0
}

setup='Protect a Slurm node'

test_the_first_stage_logs_a_dead_link_and_takes_nothing_out() {
  within 120 node_is idle
  apt install /lab/ib-ready.deb
  follow rollout.md 'Roll out in stages' 1
  link_down mlx5_0
  logged '*no-link: *' IB_EVENT=verdict
  job_runs
  link_active mlx5_0
}

test_the_recommended_setup_drains_and_resumes() {
  exits 0 'node1 (1 host): no group, *0 findings in *' follow rollout.md 'Roll out in stages' 2
  follow rollout.md 'Roll out in stages' 3
  follow README.md "$setup" 1
  block README.md "$setup" 2 >>/etc/slurm/slurm.conf
  scontrol reconfigure
  link_down mlx5_0
  within 30 prints 'no-link: mlx5_0:1 *' sinfo --noheader --list-reasons
  link_active mlx5_0
  job_runs
}

test_after_a_reboot_without_an_SM_the_node_shows_the_cause_and_a_job_waits() {
  if ! has_rebooted; then
    configure '[Gate]' Timeout=5s
    sbatch --quiet --hold --chdir=/tmp --output=/root/job --wrap='ib-ready --check'
  fi
  reboot_once
  eventually scontrol release "$(eventually squeue && squeue --noheader --format=%i)"
  within 120 unit_is slurmd active
  eventually prints 'no-sm: mlx5_0:1 *' sinfo --noheader --list-reasons
  logged '*drained node1: no-sm: *' --identifier=ib-ready
  link_active mlx5_0
  within 120 test -s /root/job
  prints 'ready: *' cat /root/job
}

test_switching_it_off_lifts_the_drain() {
  link_down mlx5_0
  eventually node_is drained
  follow guide.md 'Switch it off' 1
  job_runs
}

test_slurmd_restarts_and_runs_jobs_after_the_removal() {
  sed -i /^Prolog=/d /etc/slurm/slurm.conf
  scontrol reconfigure
  follow rollout.md 'Remove ib-ready' 1
  prints '' pgrep -f 'ib-ready|follow-monitor'
  prints '' find /etc/systemd/system /etc/ib-ready* -xtype l
  restart_slurmd
  job_runs
}
