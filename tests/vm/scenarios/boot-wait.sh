# shellcheck shell=bash
# Under the plain drop-in, on a node whose subnet manager comes after the deadline.
# kernel: 6.12

before_boot() {
  configure '[Gate]' Timeout=6s
  systemctl --quiet enable ib-ready
  enable_slurm wait
  add_port init mlx5_0
}

test_slurmd_starts_once_the_gate_has_given_up() {
  gate_fails 'no-sm: mlx5_0:1'
  within 120 unit_is slurmd active
  between "$(property ib-ready ExecMainExitTimestampMonotonic)" "$(property slurmd InactiveExitTimestampMonotonic)" 1000000000
}

test_a_restart_of_slurmd_returns_at_once_and_leaves_the_gate_alone() {
  configure '[Gate]' Timeout=10min
  start_job
  restart_slurmd
  unit_is ib-ready failed
}

# As on an upgrade, nothing of ours has seen slurmd start.
test_the_strict_drop_in_does_not_hold_a_slurmd_that_ran_before_it_was_linked() {
  systemctl stop ib-ready
  rm /etc/systemd/system/slurmd.service.d/*
  link_drop_in slurmd-strict.conf slurmd.service
  systemctl daemon-reload
  restart_slurmd
  job_ends_well
}

test_a_gate_that_is_started_again_holds_no_handle() {
  configure '[Gate]' Timeout=10min
  modprobe ib_uverbs
  sed -i /^gave_up/d /run/ib-ready/boot # or the gate would know that it has given up, and would not wait
  start_gate
  gate_awaits 'no-sm: '
  await_queries 20
  not anything_holds_a_device
  # A person's wait does, which shows that it would be seen.
  ib-ready --quiet &
  eventually anything_holds_a_device
  kill $!
}

test_InfiniBand_off_and_a_restart_open_a_waiting_gate() {
  gate_awaits 'no-sm: '
  configure '[Gate]' InfiniBand=off
  timeout 60 systemctl restart ib-ready
  prints 'no-infiniband: turned off *' property ib-ready StatusText
}

test_the_gate_heals_only_by_its_own_rules() {
  configure '[Gate]' Timeout=0 '[Require boot]' When=boot MinRate=XDR
  not systemctl restart ib-ready
  link_active mlx5_0
  eventually prints 'slow-link: *' property ib-ready-retry StatusText
  unit_is ib-ready failed
  configure '[Gate]' Timeout=10s
  host_heals
}

# gate_runs LINE...: with those lines of [Service], and it fails.
gate_runs() {
  mkdir -p /etc/systemd/system/ib-ready.service.d
  printf '%s\n' '[Service]' ExecStart= "$@" >/etc/systemd/system/ib-ready.service.d/flags.conf
  systemctl daemon-reload
  systemctl stop ib-ready
  not systemctl start ib-ready
}

# retry_waits_for N: that many ports, and the gate heals when the last of them comes.
retry_waits_for() {
  eventually prints "*($(($1 - 1))/$1 ports ready)" property ib-ready-retry StatusText
  unit_is ib-ready failed
  add_port active "mlx5_$(($1 - 1))"
  host_heals
}

test_the_retry_has_the_gates_flags_from_a_variable() {
  # shellcheck disable=SC2016 # for systemd to expand
  gate_runs 'Environment="OPTIONS=--timeout=0 --min-ports=2"' 'ExecStart=/usr/bin/ib-ready $OPTIONS'
  retry_waits_for 2
}

test_the_retry_has_quoted_flags_and_those_for_another_path() {
  ln -s /usr/bin/ib-ready /usr/local/bin/
  gate_runs 'ExecStart=/usr/local/bin/ib-ready --timeout=0 --ports "mlx5_0 mlx5_1 mlx5_2"'
  retry_waits_for 3
}

test_bad_flags_end_the_retry_and_do_not_start_the_gate_again() {
  gate_runs 'ExecStart=/usr/bin/ib-ready --timeuot=0'
  eventually unit_is ib-ready-retry failed
  prints 2 property ib-ready-retry ExecMainStatus
}
