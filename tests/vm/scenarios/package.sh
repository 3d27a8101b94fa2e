# shellcheck shell=bash
# A Slurm node set up from the .deb alone, with the shipped health check.
# kernel: 6.1
# product: package

before_boot() {
  dpkg --install /lab/ib-ready.deb
  enable_slurm strict
  printf '%s\n' HealthCheckProgram=/usr/share/ib-ready/slurm-health-check HealthCheckInterval=2 >>/etc/slurm/slurm.conf
  add_port active mlx5_0
}

drain_reason() { sinfo --noheader --format=%E; }

# The second check to query the port began after the first had done all it meant to.
await_health_checks() { await_queries 3; }

test_the_package_enables_the_gate_alone() {
  prints $'enabled\ndisabled\ndisabled' systemctl is-enabled ib-ready ib-ready-monitor ib-ready-slurm
  job_runs
  started_after slurmd ib-ready
}

test_Slurm_drains_the_node_with_the_cause_and_resumes_it() {
  link_down mlx5_0
  eventually node_is drained
  prints '*no-link*' sinfo --noheader --list-reasons
  link_active mlx5_0
  job_runs
}

test_broken_settings_drain_no_healthy_node() {
  configure '[Require]' MinPorts=many
  trap 'rm -r /etc/ib-ready.conf.d' EXIT
  eventually prints '*test.conf:2:*test.conf:2:*' journal --output=cat
  node_is idle
}

test_a_node_that_a_person_drained_stays_drained() {
  scontrol update NodeName=node1 State=drain Reason='bad DIMM'
  link_down mlx5_0
  await_health_checks
  link_active mlx5_0
  await_health_checks
  node_is drained
  prints 'bad DIMM' drain_reason
  scontrol update NodeName=node1 State=resume
}

test_an_upgrade_restarts_neither_slurmd_nor_the_gate_and_keeps_edits() {
  local pid invocation
  pid=$(property slurmd MainPID)
  invocation=$(property ib-ready InvocationID)
  printf '%s\n' '[Gate]' Timeout=77s >>/etc/ib-ready.conf
  dpkg-deb --raw-extract /lab/ib-ready.deb /tmp/next
  sed -i 's/^Version: .*/&+next/' /tmp/next/DEBIAN/control
  dpkg-deb -Znone --build /tmp/next /tmp/next.deb
  dpkg --install /tmp/next.deb
  prints '*+next' dpkg-query --show ib-ready
  prints "$pid" property slurmd MainPID
  prints "$invocation" property ib-ready InvocationID
  grep -x Timeout=77s /etc/ib-ready.conf
  job_runs
}

test_installing_on_a_running_node_enables_the_gate_without_starting_it() {
  systemctl stop slurmd ib-ready
  dpkg --purge ib-ready
  [[ ! -e /etc/ib-ready.conf && ! -L /etc/systemd/system/network-online.target.wants/ib-ready.service ]]
  dpkg --install /lab/ib-ready.deb
  prints enabled systemctl is-enabled ib-ready
  unit_is ib-ready inactive
}
