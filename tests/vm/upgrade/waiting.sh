# shellcheck shell=bash
# A node that booted with release 1.0.0 is upgraded while the strict drop-in holds slurmd.
# kernel: 6.12
# product: upgrade

before_boot() {
  dpkg --install /lab/released.deb
  configure '[Gate]' Timeout=2s
  enable_slurm strict
  add_port init mlx5_0
}

test_slurmd_stays_held_through_the_upgrade() {
  within 120 unit_is multi-user.target active
  configure '[Gate]' Timeout=10min
  eventually prints '*slurmd.service*waiting*' systemctl list-jobs
  dpkg --install /lab/ib-ready.deb
  # The upgrade step of CHANGELOG.md.
  systemctl daemon-reload
  systemctl --no-block start slurmd
  eventually prints '*ib-ready-strict@slurmd*' systemctl list-units --state=active,activating
  prints 0 property slurmd ExecMainStartTimestampMonotonic
}

test_it_starts_by_itself_when_the_link_comes() {
  link_active mlx5_0
  job_runs
}
