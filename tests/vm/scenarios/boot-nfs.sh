# shellcheck shell=bash
# The storage recipe of integrations.md, with /home from a real NFS server over IPoIB and a late OpenSM.
# kernel: 6.1

# mlx5_1 and ib1 play the server, in a network namespace. Like any network, this stops after the mount has.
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

before_boot() {
  add_port init mlx5_0 switched
  add_port init mlx5_1 switched
  add_port down mlx5_2
  if has_rebooted; then return; fi

  printf '%s\n' '[Unit]' Before=network.target Wants=network.target '[Service]' Type=oneshot RemainAfterExit=yes \
    'ExecStart=/lab/call /lab/files/boot-nfs.sh start_network' '[Install]' WantedBy=multi-user.target \
    >/etc/systemd/system/lab-network.service
  systemctl --quiet mask rdma-ndd.service
  systemctl --quiet enable lab-network ib-ready ib-ready-slurm remote-fs.target
  echo data >/srv/file
  echo '192.0.2.1:/ /home nfs4 defaults 0 0' >>/etc/fstab
  enable_slurm wait
  configure '[Gate]' Timeout=5s Ignore=mlx5_1 '[Require rails]' Ports=mlx5_2 \
    '[Require health]' When=check Ports=mlx5_2 MinRate=XDR
  SYSTEMD_OFFLINE=1 follow integrations.md Storage 1
}

test_the_boot_ends_with_neither_the_mount_nor_slurmd() {
  within 120 unit_is ib-ready failed
  within 120 prints degraded systemctl is-system-running
  sbatch --quiet --chdir=/tmp --output=/tmp/first-job --wrap='cat /home/file'
  not mountpoint --quiet /home
  unit_is slurmd inactive
}

test_a_dead_rail_holds_slurmd_but_not_the_mount() {
  export_home
  start_opensm mlx5_0
  within 120 mountpoint --quiet /home
  eventually prints 'no-link: mlx5_2:1 *' property ib-ready-strict@slurmd.service.service StatusText
  unit_is slurmd inactive
}

test_a_group_for_checks_drains_the_node_and_does_not_hold_slurmd() {
  link_active mlx5_2
  eventually unit_is slurmd active
  eventually reason_is 'slow-link: mlx5_2:1 *'
}

test_the_first_job_sees_its_files() {
  configure '[Gate]' Timeout=5s Ignore=mlx5_1
  within 120 test -s /tmp/first-job
  prints data cat /tmp/first-job
}

# This time the mount and slurmd are released together, and the server is later still.
test_a_reboot_ends_in_time_and_the_first_job_sees_its_files_again() {
  has_rebooted || echo more >>/home/file
  reboot_once
  within 120 prints degraded systemctl is-system-running
  sbatch --quiet --chdir=/tmp --output=/tmp/second-job --wrap='cat /home/file'
  start_opensm mlx5_0
  within 120 unit_is home.mount failed
  export_home
  within 180 test -s /tmp/second-job
  prints $'data\nmore' cat /tmp/second-job
  started_after slurmd home.mount
}
