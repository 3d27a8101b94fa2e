# shellcheck shell=bash
# The shipped monitor unit on the real RDMA core.
# kernel: 6.12

# start_monitor SETTING...: on one ready port.
start_monitor() {
  configure '[Monitor]' "$@"
  add_port active mlx5_0
  systemctl start ib-ready-monitor
  monitor_says 'ready: 1/1 ports'
}

monitor_says() { eventually prints "*$1*" property ib-ready-monitor StatusText; }

test_it_logs_each_kind_of_change() {
  start_monitor Interval=200ms
  link_down mlx5_0
  logged '*mlx5_0:1*' IB_EVENT=link-lost
  link_active mlx5_0
  logged '*mlx5_0:1*' IB_EVENT=link-returned
  vhca set mlx5_0 1 4 5 8 1
  logged '*7*8*' IB_EVENT=lid-changed
  vhca set mlx5_0 1 4 5 8 2
  logged '*mlx5_0:1*2*' IB_EVENT=sm-changed
  vhca rate mlx5_0 1 1 64
  logged '*200*50*' IB_EVENT=rate-changed
  vhca count mlx5_0 1 symbol_error 9
  logged '*symbol_error*' IB_EVENT=errors-rose
  vhca count mlx5_0 1 link_downed 3
  logged '*mlx5_0:1*' IB_EVENT=link-flapped
  monitor_says 'ready: 1/1 ports'
}

test_with_events_it_does_not_wait_for_its_next_look() {
  start_monitor Interval=1h Events=yes
  eventually subscribed ib-ready-monitor
  link_down mlx5_0
  logged '*mlx5_0:1*' IB_EVENT=link-lost
}

# A first try may fall into a look, hence the retries. Any handle that is kept fails them all.
test_the_whole_RDMA_stack_unloads_under_it() {
  local pid
  configure '[Require]' MinMTU=2048
  mv /etc/ib-ready.conf.d/{test,mtu}.conf
  start_monitor Interval=1s
  pid=$(property ib-ready-monitor MainPID)
  trap '[[ -d /sys/module/vhca ]] || { modprobe ib_core && insmod /lab/vhca.ko; }' EXIT
  eventually rmmod ib_uverbs
  eventually rmmod vhca
  eventually rmmod ib_core
  monitor_says 'no-adapter: '

  modprobe -a ib_core ib_uverbs
  insmod /lab/vhca.ko
  add_port active mlx5_0
  monitor_says 'ready: 1/1 ports'
  prints "$pid" property ib-ready-monitor MainPID
}

test_a_reload_takes_good_settings_and_refuses_bad_ones() {
  local pid
  start_monitor Interval=200ms
  pid=$(property ib-ready-monitor MainPID)
  configure '[Monitor]' Interval=200ms '[Require]' MinPorts=2
  systemctl reload ib-ready-monitor
  monitor_says '(1/2 ports ready)'
  configure '[Require]' MinPorts=many
  systemctl reload ib-ready-monitor
  logged '*test.conf:2:*' --unit=ib-ready-monitor
  add_port active mlx5_1
  monitor_says 'ready: 2/2 ports'
  prints "$pid" property ib-ready-monitor MainPID
}

fed_since() { (($(property ib-ready-monitor WatchdogTimestampMonotonic) > $1)); }

test_it_feeds_the_watchdog_while_firmware_is_stuck() {
  local unit=/run/systemd/system/ib-ready-monitor.service.d
  mkdir -p $unit
  printf '%s\n' '[Service]' WatchdogSec=15s >$unit/short.conf
  systemctl daemon-reload
  trap 'rm -r /run/systemd/system/ib-ready-monitor.service.d && systemctl daemon-reload' EXIT
  start_monitor Interval=200ms
  vhca stall mlx5_0
  monitor_says 'stalled: '
  eventually fed_since "$(property ib-ready-monitor WatchdogTimestampMonotonic)"
  vhca resume mlx5_0
  monitor_says 'ready: 1/1 ports'
}
