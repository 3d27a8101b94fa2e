# shellcheck shell=bash
# Adapters that come, change their name and go during the wait.

test_a_required_adapter_that_is_not_even_on_the_bus_yet() {
  configure '[Gate]' InfiniBand=required
  start_gate
  gate_awaits 'no-adapter: '
  vhca plug 1.0
  gate_awaits 'no-driver: '
  add_port active mlx5_0 pci=1.0
  gate_opens
}

test_a_renamed_adapter_is_the_same_adapter() {
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: mlx5_0:1'
  rdma dev set mlx5_0 name rail0
  gate_awaits 'no-sm: rail0:1'
  link_active mlx5_0
  gate_opens
  logged '*rail0*' IB_EVENT=adapter-renamed
  prints '' journal IB_EVENT=adapter-gone
}

test_losing_the_only_adapter_does_not_pass_as_no_InfiniBand() {
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: '
  eventually subscribed ib-ready
  vhca del mlx5_0
  gate_awaits 'no-adapter: '
  logged '*mlx5_0*' IB_EVENT=adapter-gone
  exits 1 'no-adapter: *' as_nobody ib-ready --check
  # The dead handle would poll as an error for ever.
  eventually not subscribed ib-ready
  add_port active mlx5_0
  gate_opens
}

# As with hfi1, the removal waits until every verbs handle is closed, and no event says so.
test_the_gate_lets_go_of_an_adapter_that_cannot_disassociate() {
  add_port init hfi1_0 no-disassociate
  start_gate
  eventually subscribed ib-ready
  vhca del hfi1_0 &
  eventually test ! -e /sys/class/infiniband/hfi1_0
  gate_awaits 'no-adapter: '
}

test_a_killed_child_process_is_replaced() {
  local main children
  add_port init mlx5_0
  start_gate
  eventually subscribed ib-ready
  main=$(property ib-ready MainPID)
  mapfile -t children < <(pgrep --parent "$main")
  kill -KILL "${children[@]}"
  await_queries 2
  eventually subscribed ib-ready
  gate_awaits 'no-sm: '
  link_active mlx5_0
  gate_opens
  prints "$main" property ib-ready ExecMainPID
}
