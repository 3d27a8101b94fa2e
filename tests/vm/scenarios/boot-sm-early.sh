# shellcheck shell=bash
# The host of the subnet manager, ordered as Debian's opensm.service is, and the Azure recipe of integrations.md.
# kernel: 6.12

# Does what Azure's agent does, once the test lets it.
agent() {
  until [[ -e /tmp/agent-may-go-on ]]; do pause 0.2; done
  ip link set ib0 up
  ip address add 192.0.2.1/16 dev ib0
}

before_boot() {
  enable_sm Before=network.target Wants=network.target
  printf '%s\n' '[Unit]' Wants=network-online.target After=network-online.target '[Service]' \
    'ExecStart=/lab/call /lab/files/boot-sm-early.sh agent' '[Install]' WantedBy=multi-user.target \
    >/etc/systemd/system/waagent.service
  systemctl --quiet enable waagent
  mkdir -p /etc/ib-ready.conf.d
  follow integrations.md Azure 1
  want_network_online
  add_port init mlx5_0 switched
}

test_an_SM_before_network_target_runs_while_the_gate_waits() {
  gate_awaits 'no-sm: '
  unit_is opensm active
  started_after ib-ready network.target
  modprobe -a ib_umad ib_ipoib
  start_opensm mlx5_0
  gate_opens
  boot_had_no_cycle
}

test_on_Azure_the_boot_releases_the_agent_and_checks_wait_for_its_address() {
  eventually unit_is waagent active
  started_after waagent ib-ready
  exits 1 'no-carrier: ib0 has not been set up*Try: *network-online.target*' ib-ready --check --health
  touch /tmp/agent-may-go-on
  eventually exits 0 'ready: *' ib-ready --check
}
