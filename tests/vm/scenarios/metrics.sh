# shellcheck shell=bash
# The sandboxed units write the metrics file, and a real node_exporter serves it.
# kernel: 6.12

folder=/var/lib/prometheus/node-exporter

scrape() {
  exec 4<>/dev/tcp/127.0.0.1/9100
  printf 'GET /metrics?collect[]=textfile&collect[]=infiniband HTTP/1.0\r\n\r\n' >&4
  grep -E '^(ib_ready|node_textfile)' <&4
}

served() { eventually prints "*$1*" scrape; }

test_node_exporter_serves_what_the_gate_and_then_the_monitor_wrote() {
  configure '[Gate]' "Textfile=$folder/ib-ready.prom"
  add_port active mlx5_0
  systemctl start ib-ready prometheus-node-exporter
  trap 'systemctl stop prometheus-node-exporter' EXIT
  served 'ib_ready_verdict{verdict="ready"} 1'
  served 'ib_ready_port_sm_lid{device="mlx5_0",port="1"} 1'
  served 'node_textfile_scrape_error 0'

  configure '[Monitor]' Interval=200ms
  follow integrations.md Prometheus 1
  link_init mlx5_0
  served 'ib_ready_reason{reason="no-sm"} 1'
  served 'ib_ready_port_ready{device="mlx5_0",port="1"} 0'
  served 'ib_ready_boot_wait_seconds '
  served 'node_textfile_scrape_error 0'
}

test_the_units_can_write_to_their_run_folder() {
  configure '[Gate]' Textfile=/run/ib-ready/metrics.prom
  add_port active mlx5_0
  systemctl start ib-ready
  eventually as_nobody grep -x 'ib_ready_ports_ready 1' /run/ib-ready/metrics.prom
  rm /run/ib-ready/metrics.prom
  systemctl start ib-ready-monitor
  eventually as_nobody grep -x 'ib_ready_ports_ready 1' /run/ib-ready/metrics.prom
}

test_a_full_disk_is_logged_and_does_not_keep_the_gate_shut() {
  configure '[Gate]' "Textfile=$folder/ib-ready.prom"
  mount -t tmpfs -o size=4k full "$folder"
  trap 'umount "$folder"' EXIT
  head -c 4096 /dev/zero >"$folder/ballast"
  add_port active mlx5_0
  systemctl start ib-ready
  logged '*No space left*' --unit=ib-ready
  eventually prints ballast ls -A "$folder"
}
