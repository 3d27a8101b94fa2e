# shellcheck shell=bash
# A CPU node of guide.md boots with /home on NFS over IPoIB, and the real OpenSM comes late.
# kernel: 6.12

before_boot() {
  add_port init mlx5_0 switched
  add_port init mlx5_1 switched
  if has_rebooted; then return; fi
  name_node cn0001
  put_home_on_nfs defaults
  follow_slurm_setup
  # mlx5_1 plays the file server.
  configure '[Gate]' Timeout=10min Ignore=mlx5_1
  follow guide.md 'Set it up' 2
}

test_users_cannot_log_in_while_the_gate_waits() {
  gate_awaits 'no-sm: mlx5_0:1'
  test -e /run/nologin
  unit_is home.mount inactive
}

test_home_is_mounted_after_the_link_and_the_first_job_sees_it() {
  eventually unit_is lab-network active
  export_home
  start_opensm mlx5_0
  gate_opens
  within 120 unit_is slurmd active
  started_after home.mount ib-ready
  within 120 node_is idle
  exits 0 data timeout 120 srun cat /home/file
}

test_a_node_that_has_never_shown_an_adapter_fails() {
  mkdir -p /tmp/no-adapter/{class,bus/pci/devices}
  exits 1 'no-adapter: *' ib-ready --check --sysfs-root=/tmp/no-adapter
}

test_with_an_automount_users_can_log_in_while_the_gate_waits() {
  if ! has_rebooted; then
    sed -i /nfs4/d /etc/fstab
    block guide.md 'Let users log in while the gate waits' 1 | sed 's,nfs-server:/home,192.0.2.1:/,' >>/etc/fstab
    umount /home
  fi
  reboot_once
  eventually unit_is systemd-user-sessions active
  gate_awaits 'no-sm: mlx5_0:1'
  test ! -e /run/nologin
  eventually unit_is lab-network active
  export_home
  start_opensm mlx5_0
  exits 0 data timeout 200 cat /home/file
}
