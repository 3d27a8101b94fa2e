# shellcheck shell=bash
# Verbs=, --probe and the remarks of --status, on the kernel's uverbs and a stock provider.
# kernel: 6.1

node=/dev/infiniband/uverbs0

add_usable_port() {
  add_port active mlx5_0 "$@"
  udevadm settle
}

# Protection domains, queues and regions, as the RDMA core counts them.
holds_no_object() { prints '*pd 0 cq 0 qp 0 *mr 0 ctx 0*' rdma resource show; }

packets_sent() { cat /sys/class/infiniband/mlx5_0/ports/1/counters/port_xmit_packets; }

# fails_as REASON TEXT: for the rule and for the probe, as an ordinary user.
fails_as() {
  exits 1 "$1: mlx5_0:1 $2*" as_nobody ib-ready --check --verbs
  exits 1 "*FAILED*$1: mlx5_0:1 $2*" as_nobody ib-ready --probe
}

remarks() { json_holds "any(.ports[0].notes[]; contains(\"$1\"))" "${@:2}" ib-ready --status --json; }

test_a_pass_takes_one_packet_and_leaves_nothing_behind() {
  add_usable_port
  exits 0 'ready: *' as_nobody ib-ready --check
  json_holds '.ports[0].notes == []' as_nobody ib-ready --status --json
  prints 0 packets_sent
  exits 0 'ready: 1/1 ports' as_nobody ib-ready --check --verbs
  prints 1 packets_sent
  eventually holds_no_object
}

test_the_gate_waits_for_ib_uverbs_without_loading_it() {
  eventually modprobe -r ib_uverbs
  configure '[Require]' Verbs=yes
  add_port active mlx5_0
  start_gate
  gate_awaits 'no-verbs: mlx5_0:1 has no verbs node: the ib_uverbs module is not loaded'
  fails_as no-verbs '*ib_uverbs module'
  remarks 'ib_uverbs module is not loaded'
  not test -d /sys/module/ib_uverbs
  modprobe ib_uverbs
  gate_opens
}

test_a_node_that_root_alone_may_open_fails_for_root_too() {
  add_usable_port
  chmod 660 $node
  exits 1 'no-verbs: mlx5_0:1 is closed to ordinary users: *uverbs0 has mode 0660*' ib-ready --check --verbs
  fails_as no-verbs 'is closed'
  exits 0 '*Note: mlx5_0:1 is closed to ordinary users*' ib-ready --probe
  remarks 'is closed to ordinary users'
}

test_a_provider_that_root_alone_can_find_fails_for_root_too() {
  add_usable_port
  trap 'chmod -R go+rX /etc/libibverbs.d' EXIT
  chmod 600 /etc/libibverbs.d/ipathverbs.driver
  exits 1 'no-verbs: *ipathverbs.driver has mode 0600*' ib-ready --check --verbs
  chmod 700 /etc/libibverbs.d
  fails_as no-verbs 'is closed to ordinary users: /etc/libibverbs.d has'
}

test_in_a_container_only_ports_whose_nodes_are_passed_in_pass() {
  add_usable_port
  add_port active mlx5_1
  udevadm settle
  rm $node
  exits 1 'no-verbs: mlx5_0:1 lacks /dev/infiniband/uverbs0*(1/2 ports ready)' ib-ready --check --verbs --min-ports=2
  exits 0 'ready: 1/1 ports' ib-ready --check --verbs --min-ports=1
  remarks 'pass the node into the container'
}

test_no_provider() {
  add_usable_port no-provider
  fails_as no-verbs 'has no libibverbs provider'
  remarks 'has no libibverbs provider'
}

test_each_object_that_cannot_be_made_is_named() {
  local step
  add_usable_port
  for step in open:open 'pd:make a protection' mr:register 'cq:make a completion' 'qp:make a queue'; do
    vhca refuse mlx5_0 "${step%:*}" 5
    exits 1 "no-verbs: mlx5_0:1 cannot ${step#*:} *Input/output error*" ib-ready --check --verbs
    vhca refuse mlx5_0 "${step%:*}" 0
  done
  # EAGAIN, as from firmware that is out of resources.
  vhca refuse mlx5_0 mr 11
  fails_as no-verbs 'cannot register memory: Resource temporarily unavailable'
  vhca refuse mlx5_0 mr 12
  fails_as no-verbs 'cannot register memory: Cannot allocate'
  eventually holds_no_object
}

# ENOMEM from the open, as from mlx4, and EINVAL from the first queue, as from mlx5.
test_an_adapter_with_no_context_left_is_called_that() {
  add_usable_port
  vhca refuse mlx5_0 open 12
  fails_as no-verbs 'cannot be opened: the adapter has no context left'
  exits 3 'no-resources: mlx5_0:1 *no context left*Try: see which *' ib-ready --check --health --min-mtu=4096
  json_holds '.verdict == "ready" and .ports[0].rate_gbps == 200' ib-ready --status --json
  vhca refuse mlx5_0 open 0
  vhca refuse mlx5_0 cq 22
  fails_as no-verbs '*the adapter has no context left'
}

in_cgroup() (echo $BASHPID >"$1/cgroup.procs" && exec "${@:2}")

test_the_callers_own_cgroup_limit_drains_no_node() {
  local limit cgroup=/sys/fs/cgroup/limited
  add_usable_port
  echo +rdma >/sys/fs/cgroup/cgroup.subtree_control
  mkdir -p $cgroup/job
  for limit in 'hca_handle=0 hca_object=max' 'hca_handle=max hca_object=2'; do
    echo "mlx5_0 $limit" >$cgroup/rdma.max
    exits 3 'no-resources: mlx5_0:1 *rdma.max*' in_cgroup $cgroup/job ib-ready --check --verbs
  done
  echo 'mlx5_0 hca_object=100' >$cgroup/rdma.max
  vhca refuse mlx5_0 mr 11
  exits 1 'no-verbs: *' in_cgroup $cgroup/job ib-ready --check --verbs
}

# EACCES, as from SELinux.
test_a_node_that_is_open_to_all_but_denied_to_the_caller_drains_no_node() {
  add_usable_port
  vhca refuse mlx5_0 open 13
  exits 3 'no-access: mlx5_0:1 *SELinux*' ib-ready --check --verbs
  exits 1 '*no-verbs: mlx5_0:1 *SELinux*' ib-ready --probe
}

test_the_callers_own_memory_limit_drains_no_node_but_shows_in_the_probe() {
  add_usable_port
  exits 0 'ready: *' as_nobody prlimit --memlock=65536 ib-ready --check --verbs
  exits 3 'no-resources: *limit of the caller is 0 KiB*' as_nobody prlimit --memlock=0 ib-ready --check --verbs
  exits 1 '*memory FAILED*no-verbs: *limit of the caller is 64 KiB*' as_nobody prlimit --memlock=65536 ib-ready --probe
  remarks 'locked-memory limit is 64 KiB' as_nobody prlimit --memlock=65536
}

test_partitions() {
  add_usable_port
  vhca pkey mlx5_0 1 0x7fff
  fails_as no-pkey 'is only a limited member'
  vhca pkey mlx5_0 1 0x8000
  fails_as no-pkey 'is in no partition'
}

test_a_message_that_is_lost_or_changed() {
  add_usable_port
  vhca lose mlx5_0 1 4096
  fails_as no-traffic 'fails to deliver a test message: transport retry counter exceeded'
  json_holds '.ports[0].counters.local_ack_timeout_err.value == 8' ib-ready --counters --json
  vhca lose mlx5_0 1
  vhca garble mlx5_0 1 1
  fails_as no-traffic 'sends a test message that arrives changed'
}

test_a_port_that_needs_a_GRH_gets_one() {
  add_usable_port grh
  exits 0 'ready: *' ib-ready --check --verbs
}

test_stuck_verbs_hold_neither_the_deadline_nor_more_than_one_process() {
  local _
  add_usable_port
  vhca refuse mlx5_0 qp -1
  for _ in 1 2 3; do
    exits 1 'stalled: mlx5_0:1 does not finish the verbs test*Try: look for firmware *' \
      timeout 20 ib-ready --check --health --verbs --timeout=2s
  done
  exits 1 '*stalled: mlx5_0:1 did not finish the probe*' timeout 20 ib-ready --probe --timeout=2s
  eventually prints 1 pgrep --count --exact ib-ready --runstates D
  vhca refuse mlx5_0 qp 0
  eventually holds_no_object
}

test_a_probe_that_runs_out_of_time_blames_only_the_port_that_hangs() {
  add_usable_port
  add_port active mlx5_1
  vhca refuse mlx5_0 qp -1
  json_holds '[.ports[].reason] == ["stalled", "no-resources"]' ib-ready --probe --json --timeout=3s
  vhca refuse mlx5_0 qp 0
  exits 3 '*no-resources: * the time ran out*' ib-ready --probe --timeout=700ms
}

test_the_gate_tests_again_what_passed_long_before_it_opens() {
  configure '[Require]' Verbs=yes MinPorts=2
  add_usable_port
  add_port init mlx5_1
  start_gate
  gate_awaits '(1/2 ports ready)'
  pause 1.5
  vhca lose mlx5_0 1 0
  link_active mlx5_1
  gate_awaits 'no-traffic: mlx5_0:1 fails'
  vhca lose mlx5_0 1
  gate_opens
}

test_the_monitor_tests_once_for_each_link_but_sees_the_node_in_each_look() {
  configure '[Monitor]' Interval=1s '[Require]' Verbs=yes
  add_usable_port
  systemctl start ib-ready-monitor
  eventually prints '*ready: 1/1 ports*' property ib-ready-monitor StatusText
  pause 5
  prints 1 packets_sent
  chmod 600 $node
  eventually prints '*no-verbs: *closed*' property ib-ready-monitor StatusText
}

test_from_host_pins_it_where_it_holds() {
  add_usable_port
  add_port active mlx5_1 no-provider
  vhca rate mlx5_1 1 1 64
  udevadm settle
  exits 0 $'*# Without Verbs=yes: mlx5_1:1 has no*MinRate=200\nVerbs=yes\n*MinRate=50' ib-ready --print-config --from-host
}

test_the_probe_names_a_link_that_is_lost_meanwhile() {
  add_usable_port
  # So slow that the probe is still at it.
  vhca pace mlx5_0 1 1
  ib-ready --probe >/tmp/probe &
  eventually not prints 0 packets_sent
  link_down mlx5_0
  not wait $!
  prints '*no-link: mlx5_0:1 lost its link*' cat /tmp/probe
}

test_the_probe_times_each_size_and_minds_no_spare_port() {
  add_usable_port
  add_port down mlx5_1
  vhca pace mlx5_0 1 10
  json_holds '.reason == null and [.ports[].reason] == [null, "no-link"] and (.ports[0] |
    all(.steps[]; .ok) and (.sizes | map(.bytes) == [64, 4096, 65536, 1048576] and all(.round_trip_us > 0) and
    (.[2].gbps | . > 0.01 and . < 0.16)))' as_nobody ib-ready --probe --json
  exits 0 '*turns round inside the adapter*ready: 1/2 ports passed the probe' ib-ready --probe
  exits 1 '*no-link: mlx5_1:1 *(1/2 ports passed the probe)' ib-ready --probe --min-ports=2
  eventually holds_no_object
}
