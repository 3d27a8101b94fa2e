# shellcheck shell=bash
# When a drained node returns, and what its reason says until then, under the README's setup beside a site's own check.
# kernel: 6.12

before_boot() {
  follow_slurm_setup
  # Like NHC, it keeps a reason that is not its own, and tells of a failure by its exit status.
  write_script /usr/local/sbin/site-check <<'END'
#!/bin/sh
[ -e /etc/disk-is-full ] || exit 0
/usr/bin/sinfo -h -o %T | /bin/grep -q drain || /usr/bin/scontrol update NodeName=node1 State=DRAIN Reason='NHC: disk'
echo 'ERROR:  the disk is full'
exit 1
END
  printf '%s\n' HealthCheckProgram=/usr/local/sbin/site-check HealthCheckInterval=3600 >>/etc/slurm/slurm.conf
  settings
  add_port active mlx5_0
}

settings() { configure '[Monitor]' Interval=1s "$@"; }

lose_the_link() {
  link_down mlx5_0
  eventually reason_is 'no-link: mlx5_0:1 *'
}

test_a_node_that_the_sites_check_fails_is_not_resumed() {
  within 120 node_is idle
  lose_the_link
  touch /etc/disk-is-full
  submit first-job 'echo ran'
  link_active mlx5_0
  eventually reason_is 'site-check: /usr/local/sbin/site-check ends with status 1: ERROR: the disk is full *'
  node_is drained
  test ! -e /tmp/first-job
  rm /etc/disk-is-full
  within 150 test -s /tmp/first-job
}

test_the_reason_is_the_present_one_under_invalid_settings() {
  settings '[Require]' MinPrts=8
  lose_the_link
  reason_is '*decided while the settings are invalid *'
  link_active mlx5_0
  eventually reason_is 'bad-settings: *'
  settings
  job_runs
}

test_the_reason_is_the_present_one_under_a_rule_that_cannot_be_judged() {
  settings '[Require]' MinPCIe=Gen4x16
  lose_the_link
  link_active mlx5_0
  eventually reason_is 'unsupported: mlx5_0:1 *'
  settings
  job_runs
}

test_ignoring_the_only_port_returns_the_node() {
  lose_the_link
  logged '*list its ports in Ignore=*' --identifier=ib-ready-slurm --lines=1
  settings '[Gate]' Ignore=mlx5_0
  job_runs
  link_active mlx5_0
  settings
}

drains_and_resumes() {
  systemctl restart ib-ready-slurm
  lose_the_link
  link_active mlx5_0
  within 120 not node_is 'drained*'
}

test_the_service_finds_the_node_by_NodeHostname_and_by_the_options_of_slurmd() {
  sed -i 's/^NodeName=node1 /&NodeHostname=rack7-3 /' /etc/slurm/slurm.conf
  hostname rack7-3
  drains_and_resumes
  hostname other
  echo 'SLURMD_OPTIONS="-N node1"' >/etc/default/slurmd
  drains_and_resumes
}

test_where_it_cannot_its_log_says_what_to_set() {
  : >/etc/default/slurmd
  systemctl restart ib-ready-slurm
  logged '*Slurm has no node other *set SLURMD_NODENAME in *' --identifier=ib-ready-slurm
  echo SLURMD_NODENAME=node1 >/etc/default/slurmd
  drains_and_resumes
  hostname node1
  sed -i 's/NodeHostname=rack7-3 //' /etc/slurm/slurm.conf
}

test_a_call_that_hangs_is_logged_and_delays_slurmd_only_briefly() {
  local started=$SECONDS
  printf '#!/bin/sh\nexec sleep 1000\n' | write_script /usr/local/bin/sinfo
  systemctl restart ib-ready-slurm
  rm /usr/local/bin/sinfo
  between 10 $((SECONDS - started)) 19
  logged '*sinfo gave no answer within 10 s*' --identifier=ib-ready-slurm
}
