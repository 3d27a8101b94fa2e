# shellcheck shell=bash
# Under the strict drop-in, on a node that needs two rails and gets the second long after the deadline.
# kernel: 6.1

rules() { configure '[Gate]' "Timeout=$1" '[Require]' "MinPorts=${2:-2}"; }

before_boot() {
  rules 6s
  systemctl --quiet mask rdma-ndd.service
  systemctl --quiet enable ib-ready
  enable_slurm strict
  add_port active mlx5_0
  add_port down mlx5_1
}

hold=ib-ready-strict@slurmd.service.service

slurmd_never_ran() { prints 0 property slurmd ExecMainStartTimestampMonotonic; }
waiters_say() {
  eventually prints "*$1*" property ib-ready-retry StatusText
  eventually prints "*$1*" property $hold StatusText
}
entries() { journal --output=cat --unit='ib-ready*' --unit=slurmd; }

test_the_boot_ends_without_slurmd_and_one_failed_unit_names_the_cause() {
  gate_fails 'no-link: mlx5_1:1'
  within 120 prints degraded systemctl is-system-running
  prints ib-ready.service failed_units
  waiters_say 'no-link: mlx5_1:1'
  logged '*slurmd.service is held until InfiniBand is ready: no-link: mlx5_1:1*' --unit=$hold
  slurmd_never_ran
}

test_the_outage_logs_changes_only() {
  local before
  before=$(entries)
  await_queries 40
  [[ $(entries) == "$before" ]]
  link_init mlx5_1
  waiters_say 'no-sm: mlx5_1:1'
  logged '*no-sm: mlx5_1:1*' IB_EVENT=verdict
  logged '*mlx5_1:1 link up' IB_EVENT=link-up
  prints 2 grep -c 'adapter .* seen' <(entries)
}

# openibd refuses while a device node is open, and then unloads every module.
test_the_drivers_can_be_restarted_during_the_outage() {
  modprobe ib_uverbs
  await_queries 12
  not anything_holds_a_device
  vhca clear
  waiters_say 'no-adapter: '
  # shellcheck disable=SC2046 # module names
  eventually modprobe --remove $(cut -d' ' -f1 /proc/modules | grep -E '^(ib_|rdma_|iw_)' | grep -v ib_core)
  rmmod vhca
  [[ ! -d /sys/module/ib_core ]] || rmmod ib_core
  modprobe ib_core
  insmod /lab/vhca.ko
  add_port active mlx5_0
  add_port init mlx5_1
  waiters_say 'no-sm: mlx5_1:1'
}

test_a_restart_of_slurmd_is_refused_at_once() {
  rules 10min
  exits 1 '*ssertion failed*' timeout 30 systemctl restart slurmd
  unit_is ib-ready failed
  waiters_say 'no-sm: mlx5_1:1'
}

test_bad_settings_keep_slurmd_down_though_the_link_has_come() {
  rules 10min many
  waiters_say 'test.conf:4: '
  link_active mlx5_1
  exits 1 '*ssertion failed*' timeout 30 systemctl start slurmd
  slurmd_never_ran
}

test_slurmd_starts_and_the_gate_heals_by_themselves() {
  local now outage
  read_clock
  outage=$(((now - $(property ib-ready ExecMainExitTimestampMonotonic) / 1000) / 1000))
  rules 10min
  host_heals
  eventually unit_is slurmd active
  job_runs
  between $outage "$(ib-ready --check --format=prometheus | sed -nE 's/^ib_ready_boot_wait_seconds ([0-9]+).*/\1/p')" \
    $((outage + 60))
}

test_a_job_outlives_restarts_of_slurmd_with_a_rail_down_a_typo_and_stuck_firmware() {
  start_job
  link_down mlx5_1
  restart_slurmd
  rules 10min many
  restart_slurmd
  rules 10min
  vhca stall mlx5_0
  systemctl restart --no-block ib-ready
  restart_slurmd
  vhca resume mlx5_0
  job_ends_well
}

test_neither_a_failed_restart_of_the_gate_nor_stopping_all_its_units_stops_slurmd() {
  local pid
  pid=$(property slurmd MainPID)
  rules 2s
  systemctl stop ib-ready
  not systemctl restart ib-ready
  systemctl stop 'ib-ready*'
  unit_is slurmd active
  prints "$pid" property slurmd MainPID
}
