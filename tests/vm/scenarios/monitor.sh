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
  monitor_says 'slow-link: mlx5_0:1'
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

test_it_follows_edits_and_tells_of_bad_ones() {
  local pid metrics=('[Gate]' Textfile=/run/ib-ready/ib.prom)
  start_monitor Interval=200ms
  pid=$(property ib-ready-monitor MainPID)
  configure '[Monitor]' Interval=200ms '[Require]' MinPorts=2 "${metrics[@]}"
  monitor_says '(1/2 ports ready)'
  eventually grep -x 'ib_ready_settings_ok 1' /run/ib-ready/ib.prom
  echo typo >/etc/ib-ready.conf.d/typo.conf
  logged '*typo.conf:1:*' --unit=ib-ready-monitor
  eventually grep -x 'ib_ready_settings_ok 0' /run/ib-ready/ib.prom
  systemctl reload ib-ready-monitor
  add_port active mlx5_1
  monitor_says 'ready: 2/2 ports'
  prints "$pid" property ib-ready-monitor MainPID
}

test_its_JSON_has_every_verdict_of_a_flapping_link() {
  local lines state=active
  add_port active mlx5_0
  ib-ready --monitor --json --interval=50ms >/tmp/verdicts &
  trap 'kill $!' EXIT
  for lines in {1..19}; do
    within 20 prints "$lines" grep -c '' /tmp/verdicts
    if [[ $state == active ]]; then state=init; else state=active; fi
    "link_$state" mlx5_0
  done
  within 20 json_holds '.verdict == "not-ready"' sed -n 20p /tmp/verdicts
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
