# shellcheck shell=bash
# The same image on a node without InfiniBand.

before_boot() {
  systemctl --quiet enable ib-ready
  enable_slurm wait
  add_ethernet irdma0
}

test_a_host_without_InfiniBand_passes_at_once() {
  gate_opens
  prints '*no-infiniband: irdma0 is Ethernet*' property ib-ready StatusText
  between 0 "$(gate_took)" 15000
  eventually unit_is slurmd active
}
