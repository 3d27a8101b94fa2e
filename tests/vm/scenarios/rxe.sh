# shellcheck shell=bash
# Verbs= and --probe on a second provider: Soft-RoCE, which maps its queues into the process as a vendor's does.
# kernel: 6.1

# Its port is Ethernet and would not count, so a copy of its sysfs files says InfiniBand.
disguise_rxe() {
  local real=/sys/class/infiniband/rxe0 copy=/run/disguise/rxe0 file node
  for file in node_guid ports/1/{state,phys_state,rate,gids/0,pkeys/0}; do
    install -D -m 644 <(cat $real/"$file") $copy/"$file"
  done
  echo InfiniBand >$copy/ports/1/link_layer
  echo 0x1 | tee $copy/ports/1/{lid,sm_lid}
  node=$(dirname "$(grep -l rxe0 /sys/class/infiniband_verbs/*/ibdev)")
  install -D -m 644 <(echo rxe0) "$copy/device/infiniband_verbs/${node##*/}/ibdev"
  mount --bind /run/disguise /sys/class/infiniband
}

remove_rxe() {
  umount /sys/class/infiniband
  ip link delete dummy0
  rm -r /run/disguise
  eventually modprobe -r rdma_rxe
}

test_the_gate_the_check_and_the_probe_pass_on_rdma_rxe() {
  modprobe -a crc32_generic dummy rdma_rxe
  ip link show dummy0 || ip link add dummy0 type dummy
  ip link set dummy0 mtu 4500 up
  rdma link add rxe0 type rxe netdev dummy0
  udevadm settle
  exits 0 'no-infiniband: rxe0 is Ethernet' ib-ready --check --verbs
  disguise_rxe
  trap remove_rxe EXIT
  configure '[Require]' Verbs=yes MinMTU=4096
  start_gate
  gate_opens
  exits 0 'ready: 1/1 ports' as_nobody ib-ready --check
  json_holds '.reason == null and (.ports[0].sizes | length == 4 and all(.gbps > 0))' as_nobody ib-ready --probe --json
  eventually prints '*pd 1 cq 1 qp 1 *mr 0 ctx 0*' rdma resource show rxe0
}
