# shellcheck shell=bash
# The README's drop-in, Wants= and After= on the gate. The subnet manager comes after the deadline. /var/lib/ib-ready is
# mounted only after the network is online, as it is on NFS, and is read-only at first.
# kernel: 6.1

before_boot() {
  configure '[Gate]' Timeout=6s
  mkdir /etc/systemd/system/slurmd.service.d
  block README.md ib-ready 1 >/etc/systemd/system/slurmd.service.d/ib.conf
  echo 'state /var/lib/ib-ready tmpfs ro,_netdev 0 0' >>/etc/fstab
  systemctl --quiet enable ib-ready munge slurmctld slurmd remote-fs.target
  add_port init mlx5_0
  add_port init mlx5_1
}

test_the_gate_runs_before_its_folder_is_mounted_and_slurmd_starts_when_it_gives_up() {
  boot_had_no_cycle
  within 120 unit_is slurmd active
  logged '*timed out after 6s*' --unit=ib-ready
  mountpoint --quiet /var/lib/ib-ready
}

test_a_restart_of_slurmd_does_not_wait_a_second_time() {
  configure '[Gate]' Timeout=10min
  restart_slurmd
  gate_fails 'did not wait again'
}

test_the_gate_still_recovers_when_the_link_comes() {
  link_active mlx5_0
  link_active mlx5_1
  host_heals
  job_runs
}

test_a_loss_is_noticed_although_the_folder_is_read_only() {
  exits 0 'ready: 2/2 ports' ib-ready --check
  exits 0 '' bash <(block README.md ib-ready 2)
  link_down mlx5_1
  exits 1 'no-link: mlx5_1:1 * (1/2 ports ready)*Try: *' bash <(block README.md ib-ready 2)
  prints '' ls /var/lib/ib-ready
}

test_the_record_is_stored_once_the_folder_can_be_written() {
  mount -o remount,rw /var/lib/ib-ready
  exits 1 'no-link: mlx5_1:1 *' ib-ready --check
  test -s /var/lib/ib-ready/worked
}
