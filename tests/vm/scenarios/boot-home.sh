# shellcheck shell=bash
# /home is a plain line of fstab, on NFS over IPoIB, and the subnet manager comes after the deadline.
# kernel: 6.12

before_boot() {
  add_port init mlx5_0 switched
  add_port init mlx5_1 switched
  # Without cached attributes, each look at /home asks the server.
  put_home_on_nfs x-systemd.mount-timeout=8,actimeo=0
  echo '192.0.2.1:/late /mnt/late-extra nfs4 nofail,x-systemd.mount-timeout=8 0 0' >>/etc/fstab
  follow_slurm_setup
  configure '[Gate]' Timeout=5s Ignore=mlx5_1 '[Monitor]' Interval=2s
}

test_once_the_link_has_come_the_reason_names_the_mount_that_is_missing() {
  within 180 reason_is 'no-sm: mlx5_0:1 *'
  eventually unit_is home.mount failed
  submit first-job 'cat /home/file'
  start_opensm mlx5_0
  gate_opens
  eventually reason_is 'no-mount: /home is not mounted yet *'
}

test_the_Prolog_refuses_a_job_while_the_mount_is_missing() {
  exits 1 '*no-mount: /home *' env SLURMD_NODENAME=node1 /usr/share/ib-ready/slurm-prolog
}

test_the_mount_is_tried_until_it_succeeds_and_the_first_job_sees_its_files() {
  export_home
  within 180 test -s /tmp/first-job
  prints data cat /tmp/first-job
  not mountpoint --quiet /mnt/late-extra
}

test_a_nofail_mount_is_tried_too_and_that_needs_no_Slurm() {
  systemctl stop ib-ready-slurm slurmd slurmctld
  mkdir /srv/late
  within 300 mountpoint --quiet /mnt/late-extra
  within 400 unit_is ib-ready-mounts inactive
}

test_while_home_hangs_the_units_start_and_keep_their_deadline() {
  stop_opensm
  link_down mlx5_0
  exits 137 '' timeout --foreground --signal=KILL 3 stat /home
  timeout 30 systemctl restart ib-ready-monitor
  exits 1 '*' timeout 30 systemctl restart ib-ready
  eventually prints 'no-link: *' property ib-ready-retry StatusText
  configure '[Gate]' InfiniBand=off
  timeout 30 systemctl restart ib-ready
}
