# shellcheck shell=bash
# The host of a subnet manager that waits for network-online.target, and so for the gate.
# kernel: 6.12

before_boot() {
  configure '[Gate]' Timeout=infinity
  follow integrations.md 'A host that runs the subnet manager' 1
  # Debian's units, ordered as some vendors' are. The test lets OpenSM itself begin.
  local unit
  for unit in opensm opensm@; do
    sed -e 's/^Before=.*/After=network-online.target\nWants=network-online.target/' \
      -e 's/^WantedBy=.*/WantedBy=multi-user.target/' \
      -e "s|^ExecStart=/usr/sbin/opensm.*|ExecStartPre=sh -c 'until test -e /tmp/sm-may-begin; do sleep 1; done'\\n&|" \
      /lib/systemd/system/$unit.service >/etc/systemd/system/$unit.service
  done
  want_network_online
  enable_slurm strict
  add_port init mlx5_0 switched
  enable_sm mlx5_0
}

test_Wait_no_lets_an_SM_after_network_online_start() {
  eventually unit_is opensm activating
  started_after opensm ib-ready
  logged '*no-sm: mlx5_0:1*' IB_VERDICT=not-ready
}

test_the_strict_drop_in_holds_slurmd_until_the_manuals_override() {
  logged '*slurmd.service is held until InfiniBand is ready: no-sm: *' --unit='ib-ready-strict@*'
  exits 1 '*ssertion failed*' systemctl restart slurmd
  follow ib-ready.8.scd EXAMPLES 1
  job_runs
}

test_a_check_still_tells_the_truth() {
  exits 1 'no-sm: *' ib-ready --check
  touch /tmp/sm-may-begin
  eventually unit_is opensm active
  eventually exits 0 'ready: 1/1 ports' ib-ready --check
  boot_had_no_cycle
}
