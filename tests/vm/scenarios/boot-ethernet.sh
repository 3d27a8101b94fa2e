# shellcheck shell=bash
# The same image on a node without InfiniBand.
# kernel: 6.12

before_boot() {
  systemctl --quiet enable ib-ready
  enable_slurm wait
  add_ethernet irdma0
}

test_a_host_without_InfiniBand_passes_at_once() {
  gate_opens
  prints '*no-infiniband: irdma0 is Ethernet*' property ib-ready StatusText
  # By its own clock: under emulation, systemd takes most of that time to set up the sandbox.
  eventually json_holds '.IB_ELAPSED_USEC | tonumber < 15e6' journal --output=json IB_VERDICT=no-infiniband
  eventually unit_is slurmd active
  started_after slurmd ib-ready
}
