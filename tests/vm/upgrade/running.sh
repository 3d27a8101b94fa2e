# shellcheck shell=bash
# A node that booted with release 1.0.0 is upgraded while it runs a job.
# kernel: 6.1
# product: upgrade

before_boot() {
  dpkg --install /lab/released.deb
  printf '%s\n' '[Gate]' Timeout=10min '[Require]' MinPorts=2 >>/etc/ib-ready.conf
  systemctl --quiet enable ib-ready-monitor
  enable_slurm strict
  vhca plug 1.0
  vhca plug 2.0
  vhca plug 3.0
  add_port active mlx5_0 pci=1.0
  add_port active mlx5_1 pci=2.0
  add_port active mlx5_2 pci=3.0
}

kept() {
  cat /etc/ib-ready.conf /run/ib-ready/boot
  # The fields of version 1. The new monitor adds its own.
  sed -E 's,/\S+,,' /run/ib-ready/seen | cut -d' ' -f1-4
  cut -d' ' -f1-2 /run/ib-ready/vpd
  ls -l /etc/systemd/system/slurmd.service.d
  systemctl is-enabled ib-ready ib-ready-monitor
  property slurmd MainPID
  property ib-ready InvocationID
  ib-ready --check --format=prometheus | grep '^ib_ready_boot_wait_seconds'
}

test_the_upgrade_keeps_settings_drop_ins_and_records_and_leaves_slurmd_alone() {
  local before
  start_job
  prints 'ib-ready 1.0.0' ib-ready --version
  link_down mlx5_1
  # udev renames the adapters late, and the monitor then rewrites the record.
  eventually prints '*ibP1p0s1f0*ibP1p0s2f0*ibP1p0s3f0*' cat /run/ib-ready/seen
  # From here on, only the record knows of this port.
  vhca del mlx5_2
  before=$(kept || true)
  dpkg --install /lab/ib-ready.deb
  not prints 'ib-ready 1.0.0' ib-ready --version
  diff <(echo "$before") <(kept || true)
  matches "$before" '*MinPorts=2*wait_usec*0001:00:03.0:1*ordinary*slurmd-strict.conf*ib_ready_boot_wait_seconds*'
  exits 1 'no-driver: 0001:00:03.0 *ibP1p0s2f0:1 (1/2 ports ready)' ib-ready --check
  unit_is ib-ready-monitor active
}

# A running slurmd that is enabled does not need the upgrade step of CHANGELOG.md.
test_the_job_outlives_the_first_restart_of_slurmd_with_a_rail_down_and_a_typo() {
  configure '[Require]' MinPorts=many
  restart_slurmd
  test -e /run/ib-ready/allowed/slurmd.service
  job_ends_well
}
