# shellcheck shell=bash
# The fabric rules through the kernel's ib_mad and ib_umad, under the shipped units.
# kernel: 6.1

# The other scenarios of the boot expect no ib_umad.
unload_umad() {
  systemctl stop ib-ready ib-ready-monitor
  stop_opensm || true
  eventually modprobe -r ib_umad
}

holds_umad() { unit_holds "$1" '/dev/infiniband/umad*'; }

test_the_gate_waits_for_ib_umad_and_then_for_a_live_SM() {
  trap unload_umad EXIT
  configure '[Require]' LiveSM=yes Reach=0x0200000000010000 'Neighbor=leaf1[1]'
  add_port active mlx5_0 switched
  start_gate
  gate_awaits 'no-access: mlx5_0:1'
  modprobe ib_umad
  eventually holds_umad ib-ready
  gate_awaits 'sm-silent: mlx5_0:1 gets no answer'
  start_opensm mlx5_0
  gate_opens
  exits 3 'no-access: mlx5_0:1 *' as_nobody ib-ready --check
}

# The times and the LIDs differ between runs, and a poll sees the short state ARMED only now and then.
without_chance() { sed -E 's/^\S+ //; s/LID [0-9]+/LID/g; /ARMED/d'; }

test_the_journal_of_a_bring_up_is_the_one_in_the_README() {
  local sample story
  trap unload_umad EXIT
  add_port down mlx5_0 switched
  modprobe ib_umad
  start_gate
  gate_awaits 'no-link: '
  link_init mlx5_0
  gate_awaits 'no-sm: '
  start_opensm mlx5_0
  logged '*ready: 1/1 ports' IB_EVENT=verdict
  sample=$(block README.md ib-ready 3)
  story=$(bash -c "$(sed -n 's/^\$ //p' <<<"$sample")")
  diff <(tail -n +2 <<<"$sample" | without_chance) <(without_chance <<<"$story")
}

# With scripted answers, since OpenSM would hold the module too.
test_the_monitor_holds_no_umad_handle_between_looks() {
  trap unload_umad EXIT
  configure '[Require]' LiveSM=yes Reach=9 'Neighbor=leaf1[3]' '[Monitor]' Interval=1h
  add_port active mlx5_0 fabric
  modprobe ib_umad
  vhca sm mlx5_0 1
  systemctl start ib-ready-monitor
  eventually prints '*ready: 1/1 ports*' property ib-ready-monitor StatusText
  eventually not holds_umad ib-ready-monitor
  rmmod ib_umad
  unit_is ib-ready-monitor active
}

test_silence_counts_only_if_verbs_tell_that_no_GRH_is_needed() {
  trap unload_umad EXIT
  modprobe ib_umad
  add_port active mlx5_0 fabric sm-disabled
  add_port active mlx5_1 fabric sm-disabled no-provider
  udevadm settle
  exits 1 'sm-silent: *' ib-ready --check --live-sm --ports=mlx5_0
  exits 3 'no-access: *needs a GRH: libibverbs has no provider*' ib-ready --check --live-sm --ports=mlx5_1
}

test_root_is_told_of_a_umad_node_that_libibumad_cannot_find() {
  local adapter
  trap unload_umad EXIT
  modprobe ib_umad
  for adapter in {1..16}; do vhca add "spare$adapter" iiii fabric; done
  add_port active mlx5_0 fabric
  exits 3 'unsupported: mlx5_0:1 cannot ask the fabric through umad64*' ib-ready --check --live-sm --ports=mlx5_0 --timeout=1min
}

# The replay runs after the adapters have gone, and without ib_umad.
test_a_dump_replays_what_sysfs_verbs_and_the_fabric_said() {
  local ports='.message, [.ports[] | [.device, .reason, .detail, .state, .lid, .guid, .pci, .pkeys, .firmware]]'
  trap unload_umad EXIT
  modprobe ib_umad
  configure '[Require]' MinPorts=all MinMTU=4096 Verbs=yes LiveSM=yes MaxFlaps=0/1h
  vhca plug 01.0
  vhca plug 02.0 management
  add_port active mlx5_0 fabric pci=01.0
  add_port active mlx5_1 pci=02.0
  add_port active mlx5_2 fabric
  add_port active mlx5_3
  add_port active mlx5_4
  vhca sm mlx5_0 1
  vhca mtu mlx5_2 1 2048
  vhca fail mlx5_3 5
  udevadm settle
  vhca stall mlx5_4
  # Its stuck child keeps the dump from starting that read.
  exits 1 '*' ib-ready --check --timeout=2s
  rm -rf /tmp/dump
  exits 0 'Recorded in /tmp/dump: unreadable: *' timeout 30 ib-ready --dump=/tmp/dump --timeout=8s
  json_holds '[.ports[].reason] == [null, "management", "small-mtu", "unreadable", "stalled"]' cat /tmp/dump/status.json
  vhca clear
  unload_umad
  rm -r /etc/ib-ready.conf.d /run/ib-ready
  diff <(jq "$ports" /tmp/dump/status.json) <(as_nobody ib-ready --status --json --sysfs-root=/tmp/dump | jq "$ports")
}
