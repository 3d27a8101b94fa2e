# shellcheck shell=bash
# A drained node under Slurm's power saving, with and without the manual's line for it.
# kernel: 6.1

before_boot() {
  follow_slurm_setup
  printf '#!/bin/sh\n/bin/touch /tmp/switched-off\n' | write_script /usr/local/sbin/switch-off
  printf '#!/bin/sh\n/bin/touch /tmp/switched-on\n' | write_script /usr/local/sbin/switch-on
  printf '%s\n' SuspendProgram=/usr/local/sbin/switch-off ResumeProgram=/usr/local/sbin/switch-on SuspendTime=INFINITE \
    SuspendTimeout=2 ResumeTimeout=300 >>/etc/slurm/slurm.conf
  configure '[Monitor]' Interval=1s
  add_port active mlx5_0
}

knows_SuspendExcStates() { (($(sinfo --version | tr -dc 0-9. | cut -d. -f1) >= 23)); }

# Starts power saving with the node drained.
drain_and_save_power() {
  link_down mlx5_0
  eventually reason_is 'no-link: mlx5_0:1 *'
  sed -i s/SuspendTime=INFINITE/SuspendTime=5/ /etc/slurm/slurm.conf
  systemctl restart slurmctld
}

switch_off_when_told() {
  within 120 test -e /tmp/switched-off
  systemctl stop ib-ready-slurm slurmd
  eventually node_is '*~'
}

test_without_the_line_nothing_switches_a_drained_node_on_again() {
  within 120 node_is idle
  drain_and_save_power
  switch_off_when_told
  submit first-job 'echo ran'
  eventually prints '*DRAINED*' squeue --noheader --format=%r
  node_is 'drained~'
  test ! -e /tmp/switched-on
}

test_with_the_line_the_node_returns_once_its_link_is_back() {
  scancel --name=first-job
  rm /tmp/switched-off
  sed -i s/SuspendTime=5/SuspendTime=INFINITE/ /etc/slurm/slurm.conf
  if knows_SuspendExcStates; then
    block README.md 'Protect a Slurm node' 3
  else
    block slurm.md 'Power saving before Slurm 23.02' 1
  fi >>/etc/slurm/slurm.conf
  systemctl stop slurmctld
  rm /var/lib/slurm/slurmctld/node_state*
  systemctl start slurmctld slurmd ib-ready-slurm
  drain_and_save_power
  if knows_SuspendExcStates; then
    # Power saving looks at the nodes every 10 s.
    pause 30
    test ! -e /tmp/switched-off
    submit second-job 'echo ran'
    link_active mlx5_0
  else
    switch_off_when_told
    link_active mlx5_0
    submit second-job 'echo ran'
    within 120 test -e /tmp/switched-on
    # With -b, slurmd reports that the host has just booted.
    echo SLURMD_OPTIONS=-b >/etc/default/slurmd
    systemctl start ib-ready-slurm slurmd
  fi
  within 180 test -s /tmp/second-job
}
