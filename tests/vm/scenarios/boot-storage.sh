# shellcheck shell=bash
# Storage clients and a mount behind storage.conf, on a node whose firmware is stuck at boot.
# kernel: 6.1

mount='mnt-fast\x2dscratch.mount'

# client NAME COMMAND
client() {
  printf '%s\n' '[Service]' Type=oneshot RemainAfterExit=yes "ExecStart=$2" '[Install]' WantedBy=multi-user.target \
    >"/etc/systemd/system/$1.service"
  systemctl --quiet enable "$1"
  link_drop_in storage.conf "$1.service"
}

before_boot() {
  configure '[Gate]' Timeout=5s
  systemctl --quiet mask rdma-ndd.service
  systemctl --quiet enable ib-ready remote-fs.target
  client lnet 'sleep 2'
  client unwanted true
  echo 'scratch /mnt/fast-scratch tmpfs _netdev,x-systemd.requires=lnet.service 0 0' >>/etc/fstab
  link_drop_in storage.conf "$mount"
  add_port active mlx5_0
  vhca stall mlx5_0
}

test_the_boot_ends_on_time_without_the_clients() {
  gate_fails 'stalled: '
  within 120 prints degraded systemctl is-system-running
  between 5000 "$(gate_took)" 25000
  # One check of 5 s, and room for emulation.
  between 0 $(($(property multi-user.target ActiveEnterTimestampMonotonic) -
    $(property ib-ready ExecMainExitTimestampMonotonic))) 20000000
  prints ib-ready.service failed_units
  unit_is lnet inactive
  not mountpoint --quiet /mnt/fast-scratch
}

test_they_start_in_order_when_the_link_comes_unless_they_were_stopped() {
  timeout 30 systemctl stop unwanted
  vhca resume mlx5_0
  eventually mountpoint --quiet /mnt/fast-scratch
  started_after "$mount" lnet
  host_heals
  unit_is unwanted inactive
}

test_only_a_first_start_is_held_and_a_crash_of_the_waiter_loses_nothing() {
  link_down mlx5_0
  systemctl restart "$mount"
  mountpoint --quiet /mnt/fast-scratch
  not systemctl start unwanted
  systemctl kill --signal=KILL ib-ready-strict@unwanted.service.service
  link_active mlx5_0
  eventually unit_is unwanted active
}
