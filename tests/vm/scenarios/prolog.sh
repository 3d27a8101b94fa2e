# shellcheck shell=bash
# slurm-prolog under a real Slurm with four job slots. The monitor never polls, so only the Prolog notices a fault.
# kernel: 6.12

before_boot() {
  follow_slurm_setup
  sed -i 's/CPUs=1/CPUs=4/; s,^Prolog=.*,Prolog=/etc/slurm/prolog.d/*,' /etc/slurm/slurm.conf
  printf '%s\n' SelectType=select/cons_tres SlurmdParameters=config_overrides >>/etc/slurm/slurm.conf
  mkdir /etc/slurm/prolog.d
  ln -s /usr/share/ib-ready/slurm-prolog /etc/slurm/prolog.d/ib-ready
  configure '[Monitor]' Interval=1h
  add_port active mlx5_0
}

queue_is_empty() { prints '' squeue --noheader; }

link_returns() {
  link_active mlx5_0
  systemctl reload ib-ready-monitor
}

test_no_job_starts_on_a_dead_link_and_all_run_once_it_is_back() {
  job_runs
  link_down mlx5_0
  sbatch --quiet --array=1-8 --chdir=/tmp --output=/dev/null --wrap='ib-ready --check >>/tmp/verdicts'
  eventually reason_is 'no-link: mlx5_0:1 *'
  eventually prints PENDING bash -c 'squeue --noheader --format=%T | sort -u'
  test ! -e /tmp/verdicts
  link_returns
  within 240 queue_is_empty
  prints '*8 ready: 1/1 ports' uniq -c /tmp/verdicts
}

test_it_guards_a_node_that_registered_idle_and_srun_fails() {
  systemctl stop ib-ready-slurm
  link_down mlx5_0
  restart_slurmd
  within 120 node_is idle
  not timeout 60 srun touch /tmp/srun-ran
  test ! -e /tmp/srun-ran
  reason_is 'no-link: mlx5_0:1 *'
  link_active mlx5_0
  systemctl start ib-ready-slurm
  job_runs
}

test_invalid_settings_and_a_rule_that_cannot_be_judged_stop_no_job() {
  configure '[Monitor]' Interval=1h '[Require]' MinPrts=8
  job_runs
  configure '[Monitor]' Interval=1h '[Require]' MinPCIe=Gen4x16
  exits 3 'unsupported: *' ib-ready --check
  job_runs
  configure '[Monitor]' Interval=1h
}

# link_returns_during_the_prolog COMMAND: after our Prolog has failed, and before slurmd learns of that.
link_returns_during_the_prolog() {
  rm /etc/slurm/prolog.d/ib-ready
  write_script /etc/slurm/prolog.d/ib-ready <<END
#!/bin/bash
/usr/share/ib-ready/slurm-prolog && exit
/lab/call /lab/files/prolog.sh link_returns
$1
exit 1
END
  within 120 node_is idle
  rm -f /tmp/late-job
  link_down mlx5_0
  submit late-job 'ib-ready --check'
  within 240 prints 'ready: *' cat /tmp/late-job
  eventually node_is idle
}

test_a_link_that_returns_during_the_Prolog_leaves_no_Prolog_error() {
  link_returns_during_the_prolog '/bin/sleep 2'
}

test_nor_does_it_if_the_node_is_resumed_before_the_Prolog_ends() {
  link_returns_during_the_prolog 'while /usr/bin/sinfo -h -o %T | /bin/grep -q drain; do /bin/sleep 1; done'
  logged '*drain_nodes: node node1 state set to DRAIN*' --unit=slurmctld
}
