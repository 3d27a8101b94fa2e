# shellcheck shell=bash
# A real NFS server over IPoIB. The port mlx5_1 and its ib1 play the server, in a network namespace.

start_network() {
  modprobe -a ib_umad ib_ipoib nfsd
  ip netns add server
  ip link set ib1 netns server
  ip -n server address add 192.0.2.1/24 dev ib1
  ip -n server link set ib1 up
  ip -n server link set lo up
  ip address add 192.0.2.2/24 dev ib0
  ip link set ib0 up
  nsenter --net=/run/netns/server unshare --mount sh -ec '
    mount -t nfsd nfsd /proc/fs/nfsd
    exportfs -ua
    rpc.mountd -N 3
    rpc.nfsd -N 3 -G 10 -L 10 2'
}

export_home() { nsenter --net=/run/netns/server exportfs -o rw,fsid=0,no_root_squash,no_subtree_check 192.0.2.2:/srv; }

# put_home_on_nfs OPTIONS: for before_boot. Like any network, this one stops after the mount has.
put_home_on_nfs() {
  printf '%s\n' '[Unit]' Before=network.target Wants=network.target '[Service]' Type=oneshot RemainAfterExit=yes \
    'ExecStart=/lab/call /dev/null start_network' '[Install]' WantedBy=multi-user.target \
    >/etc/systemd/system/lab-network.service
  systemctl --quiet mask rdma-ndd.service
  systemctl --quiet enable lab-network remote-fs.target
  echo data >/srv/file
  echo "192.0.2.1:/ /home nfs4 $1 0 0" >>/etc/fstab
}
