# shellcheck shell=bash
# A compute node whose Ethernet RDMA device is up long before its InfiniBand driver.
# kernel: 6.1

before_boot() {
  systemctl --quiet enable ib-ready
  enable_slurm wait
  add_ethernet irdma0
  vhca plug 1.0
}

slurmd_is_held() {
  prints 'slurmd.service*start*waiting' sed -E 's/^ *[0-9]+ //' <(systemctl list-jobs --no-legend slurmd.service)
  unit_is network-online.target inactive
}

test_slurmd_waits_past_an_ACTIVE_Ethernet_device_for_a_late_driver() {
  gate_awaits 'no-driver: '
  slurmd_is_held
}

test_the_gate_follows_the_adapter_through_the_rename_by_udev() {
  add_port down mlx5_0 pci=1.0
  gate_awaits 'no-link: ibP1p0s1f0:1'
  link_init mlx5_0
  gate_awaits 'no-sm: ibP1p0s1f0:1'
}

test_ARMED_and_ACTIVE_without_an_SM_LID_are_not_enough() {
  vhca set mlx5_0 1 3 5 7 1
  gate_awaits 'not-active: '
  vhca set mlx5_0 1 4 5 7 0
  gate_awaits 'no-sm: '
  slurmd_is_held
}

test_srun_works_once_the_port_is_ready() {
  link_active mlx5_0
  gate_opens
  prints '*ready: 1/1 ports*' property ib-ready StatusText
  job_runs
  started_after slurmd ib-ready
}

test_the_journal_tells_the_bring_up_once_and_in_order() {
  logged '?*' IB_EVENT=verdict IB_VERDICT=ready
  json_holds 'map(select(.IB_EVENT | IN("link-up", "port-active"))) | map([.IB_EVENT, .IB_DEVICE, .IB_PORT])
    == [["link-up", "ibP1p0s1f0", "1"], ["port-active", "ibP1p0s1f0", "1"]]' gate_entries
  json_holds 'any(.IB_EVENT == "adapter-seen") and any(.IB_STATE == "INIT")' gate_entries
  json_holds 'map(.IB_ELAPSED_USEC | tonumber) | . == sort and .[-1] > .[0]' gate_entries
}

gate_entries() { journal --unit=ib-ready --output=json | jq --slurp 'map(select(.IB_EVENT))'; }
