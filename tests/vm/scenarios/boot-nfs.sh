# shellcheck shell=bash
# The recipe of storage.md, with /home from a real NFS server over IPoIB and a late OpenSM.
# kernel: 6.1

before_boot() {
  add_port init mlx5_0 switched
  add_port init mlx5_1 switched
  add_port down mlx5_2
  if has_rebooted; then return; fi

  put_home_on_nfs defaults
  follow_slurm_setup
  configure '[Gate]' Timeout=5s Ignore=mlx5_1 '[Require rails]' Ports=mlx5_2 \
    '[Require health]' When=check Ports=mlx5_2 MinRate=XDR
  SYSTEMD_OFFLINE=1 follow storage.md 'Hold a mount or a storage client' 1
}

test_the_boot_ends_without_the_mount_and_the_node_is_drained() {
  within 120 unit_is ib-ready failed
  within 120 prints degraded systemctl is-system-running
  eventually node_is drained
  submit first-job 'cat /home/file'
  not mountpoint --quiet /home
}

test_a_dead_rail_keeps_the_node_out_but_does_not_hold_the_mount() {
  export_home
  start_opensm mlx5_0
  within 120 mountpoint --quiet /home
  reason_is 'no-link: mlx5_2:1 *'
}

test_a_group_for_checks_keeps_the_node_out_and_does_not_hold_the_gate() {
  link_active mlx5_2
  gate_opens
  eventually reason_is 'slow-link: mlx5_2:1 *'
}

test_the_first_job_sees_its_files() {
  configure '[Gate]' Timeout=5s Ignore=mlx5_1
  within 120 test -s /tmp/first-job
  prints data cat /tmp/first-job
}

# This time the server is later than the link.
test_a_reboot_ends_in_time_and_the_first_job_sees_its_files_again() {
  has_rebooted || echo more >>/home/file
  reboot_once
  within 120 prints degraded systemctl is-system-running
  link_active mlx5_2
  submit second-job 'cat /home/file'
  start_opensm mlx5_0
  within 120 reason_is 'no-mount: /home *'
  export_home
  within 180 test -s /tmp/second-job
  prints $'data\nmore' cat /tmp/second-job
}
