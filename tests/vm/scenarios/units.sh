# shellcheck shell=bash
# What systemd itself makes of the installed units.
# kernel: 6.12

units=(ib-ready{,-monitor,-retry,-strict@slurmd.service}.service)

# The guest has no man command to look the pages up with.
test_verify_is_clean() {
  exits 0 '' systemd-analyze verify --man=no "${units[@]}" ib-ready-{mounts,slurm,wait@slurmd.service}.service
}

test_both_slurmd_drop_ins_verify() {
  local drop_in
  mkdir -p /run/systemd/system/slurmd.service.d
  trap 'rm -r /run/systemd/system/slurmd.service.d' EXIT
  for drop_in in wait strict; do
    cp "/usr/share/ib-ready/slurmd-$drop_in.conf" /run/systemd/system/slurmd.service.d/ib-ready.conf
    exits 0 '' systemd-analyze verify --man=no slurmd.service
  done
}

test_the_units_that_stay_score_2_point_5_or_better_for_exposure() {
  local unit
  for unit in "${units[@]}"; do systemd-analyze security --threshold=25 "$unit"; done
}
