# shellcheck shell=bash
# One boot for three things: the host of the subnet manager with Debian's own units, settings on the kernel command
# line, and the Azure recipe of integrations.md.
# kernel: 6.12
# cmdline: ib_ready.min-ports=2 ib_ready.timeout=10min

# Does what Azure's agent does, once the test lets it.
agent() {
  until [[ -e /tmp/agent-may-go-on ]]; do pause 0.2; done
  ip link set ib0 up
  ip address add 192.0.2.1/16 dev ib0
}

before_boot() {
  printf '%s\n' '[Unit]' Wants=network-online.target After=network-online.target '[Service]' \
    'ExecStart=/lab/call /lab/files/boot-sm-early.sh agent' '[Install]' WantedBy=multi-user.target \
    >/etc/systemd/system/waagent.service
  systemctl --quiet enable waagent
  configure '[Gate]' Timeout=0 '[Require]' MinPorts=1
  follow integrations.md Azure 1
  want_network_online
  systemctl --quiet add-wants multi-user.target network.target
  add_port init mlx5_0 switched
  add_port init mlx5_1
  enable_sm mlx5_0
}

test_an_SM_before_network_target_runs_while_the_gate_waits() {
  eventually prints '4: ACTIVE' cat /sys/class/infiniband/mlx5_0/ports/1/state
  gate_awaits 'no-sm: mlx5_1:1'
  unit_is opensm active
  started_after ib-ready network.target
}

test_the_command_line_overrides_the_files() {
  gate_awaits '(1/2 ports ready)'
  modprobe ib_ipoib
  link_active mlx5_1
  gate_opens
  eventually unit_is network-online.target active
  started_after network-online.target ib-ready
  boot_had_no_cycle
}

test_on_Azure_the_boot_releases_the_agent_and_checks_wait_for_its_address() {
  eventually unit_is waagent active
  started_after waagent ib-ready
  exits 1 'no-carrier: ib0 has not been set up*Try: *network-online.target*' ib-ready --check --health
  touch /tmp/agent-may-go-on
  eventually exits 0 'ready: *' ib-ready --check
}
