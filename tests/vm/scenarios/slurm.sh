# shellcheck shell=bash
# The health check that slurmd runs before it registers, on a node that Slurm itself holds down.
# kernel: 6.12

before_boot() {
  systemctl --quiet enable ib-ready
  enable_slurm wait
  sed -i s/ReturnToService=2/ReturnToService=1/ /etc/slurm/slurm.conf
  # At this interval the check runs only when slurmd starts, as under START_ONLY.
  printf '%s\n' HealthCheckProgram=/usr/share/ib-ready/slurm-health-check HealthCheckInterval=10000 \
    SlurmdTimeout=15 RebootProgram=/bin/true ResumeTimeout=3600 >>/etc/slurm/slurm.conf
  add_port active mlx5_0
}

start_slurmd_without_link() {
  link_down mlx5_0
  systemctl start slurmd
  eventually reason_is 'no-link: mlx5_0:1*ib-ready]'
}

# reboot_node OPTION...: slurmd and the script both take the time of boot from the clock and the uptime.
reboot_node() {
  scontrol reboot "$@" node1
  eventually reason_is '*eboot issued'
  systemctl stop slurmd
  date --set="+$(($(cut -d. -f1 /proc/uptime) + 5)) seconds"
}

test_a_node_that_was_not_responding_comes_back_drained_and_is_resumed() {
  within 120 node_is idle
  systemctl stop slurmd
  within 120 reason_is 'Not responding'
  start_slurmd_without_link
  eventually node_is drained
  link_active mlx5_0
  health_check
  job_runs
}

test_so_does_a_node_that_was_rebooted() {
  reboot_node
  start_slurmd_without_link
  eventually node_is drained
  link_active mlx5_0
  health_check
  job_runs
  not reason_is '*ib-ready]*'
}

test_so_does_a_node_that_was_to_resume_after_its_reboot() {
  reboot_node ASAP nextstate=RESUME
  # It then no longer knows when slurmd last started.
  systemctl restart slurmctld
  eventually reason_is '*eboot issued'
  start_slurmd_without_link
  eventually node_is drained
}

test_a_drain_is_lifted_whatever_Slurm_has_appended() {
  scontrol update NodeName=node1 State=DRAIN "Reason=$(sinfo --noheader --format=%E) : ResumeTimeout reached"
  link_active mlx5_0
  health_check
  job_runs
}

shows() { scontrol show node node1 | grep -E "$1"; }

test_a_mended_node_returns_whatever_other_flags_its_state_has() {
  eventually node_is idle
  # Any answer from slurmd would end a DOWN with the reason "Not responding".
  systemctl stop slurmd
  scontrol create reservation ReservationName=work Nodes=node1 Users=root StartTime=now Duration=60 Flags=MAINT
  scontrol update NodeName=node1 State=DOWN 'Reason=Not responding'
  link_down mlx5_0
  health_check
  # Slurm 20.11 writes MAINT as $.
  eventually shows 'State=DOWN(\+DRAIN\+MAINT|\$\+DRAIN)'
  link_active mlx5_0
  health_check
  not prints '*DRAIN*' scontrol show node node1
  systemctl start slurmd
  scontrol delete ReservationName=work
  job_runs
}
