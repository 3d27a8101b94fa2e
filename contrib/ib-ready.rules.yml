# Prometheus alerts for a fleet. Copy this file, list it under rule_files, and adjust the thresholds for your site.
# A fleet is all targets with the same job label, and with the same cluster label if they have one.
groups:
  - name: ib-ready
    rules:
      - alert: InfiniBandNotReady
        # The reason is not a label, since each new reason would restart the five minutes.
        expr: max without (verdict) (ib_ready_verdict{verdict="not-ready"}) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: InfiniBand is not ready on {{ $labels.instance }}
          description: >-
            Reason: {{ range printf "ib_ready_reason{instance=%q}"
            $labels.instance | query }}{{ .Labels.reason }}{{ end }}.
            Run ib-ready --status on the node.

      - alert: InfiniBandManyNotReady
        # Hosts without InfiniBand are not counted. A failover of the subnet manager takes less than the two minutes.
        expr: |
          sum by (cluster, job) (ib_ready_verdict{verdict="not-ready"}) >= 3
          and
          sum by (cluster, job) (ib_ready_verdict{verdict="not-ready"})
            / sum by (cluster, job) (ib_ready_verdict{verdict!="no-infiniband"}) >= 0.1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: InfiniBand is not ready on {{ $value }} nodes at once
          description: Look for a common cause, such as a switch, the subnet manager or a change of settings.

      - alert: InfiniBandUnstable
        # InfiniBandNotReady misses a link that comes back briefly, since that restarts its five minutes.
        # Five changes of the verdict mean three outages.
        expr: |
          max without (verdict) (
            avg_over_time(ib_ready_verdict{verdict="not-ready"}[30m]) >= 0.2
            and changes(ib_ready_verdict{verdict="not-ready"}[30m]) >= 5)
        labels:
          severity: warning
        annotations:
          summary: InfiniBand comes and goes on {{ $labels.instance }}
          description: Run journalctl -t ib-ready on the node. MaxFlaps= keeps such a node drained.

      - alert: InfiniBandPortLost
        # This compares the number of ready ports, and not each port. A port that was never ready may have no cable,
        # and a lost adapter has no time series.
        expr: |
          max_over_time(ib_ready_ports_ready[1w]) - ib_ready_ports_ready > 0
          and ignoring (verdict) ib_ready_verdict{verdict="ready"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} still takes jobs, but has lost {{ $value }} of its InfiniBand ports'
          description: Run ib-ready --status on the node. If jobs need every port, raise MinPorts=.

      # For each board ID, the firmware version that more than half of the adapters run.
      - record: board:infiniband_firmware:majority
        expr: |
          count by (cluster, job, board_id, firmware_version) (node_infiniband_info)
            > on (cluster, job, board_id) group_left count by (cluster, job, board_id) (node_infiniband_info) / 2

      - alert: InfiniBandFirmwareDiffers
        expr: |
          node_infiniband_info and on (cluster, job, board_id) board:infiniband_firmware:majority
          unless on (cluster, job, board_id, firmware_version) board:infiniband_firmware:majority
        for: 1h
        labels:
          severity: info
        annotations:
          summary: '{{ $labels.device }} of {{ $labels.instance }} has firmware {{ $labels.firmware_version }}'
          description: Most adapters of board {{ $labels.board_id }} have another.

      # The rate of each ACTIVE port, with its board. Ethernet ports have no ib_ready_port_ready, and so are left out.
      - record: port:infiniband_rate:bits
        expr: |
          (node_infiniband_rate_bytes_per_second and node_infiniband_state_id == 4 and ib_ready_port_ready) * 8
            * on (cluster, job, instance, device) group_left (board_id) node_infiniband_info

      # If over half of a board's ports have one rate, that is the median.
      - record: board:infiniband_rate:median
        expr: quantile by (cluster, job, board_id) (0.5, port:infiniband_rate:bits)

      - alert: InfiniBandRateDiffers
        # The `unless` part accepts a rate that is usual for this device name. For example, the storage port may be
        # slower on all nodes.
        expr: |
          port:infiniband_rate:bits != on (cluster, job, board_id) group_left board:infiniband_rate:median
          and on (cluster, job, board_id) avg by (cluster, job, board_id)
            (port:infiniband_rate:bits == bool on (cluster, job, board_id) group_left board:infiniband_rate:median) > 0.5
          unless port:infiniband_rate:bits == on (cluster, job, board_id, device, port) group_left ()
            (quantile by (cluster, job, board_id, device, port) (0.5, port:infiniband_rate:bits)
             and count by (cluster, job, board_id, device, port) (port:infiniband_rate:bits) >= 3)
        for: 15m
        labels:
          severity: info
        annotations:
          summary: '{{ $labels.device }}:{{ $labels.port }} of {{ $labels.instance }} runs at {{ $value | humanize }}b/s'
          description: Most ports of board {{ $labels.board_id }} run at another rate. Unless that is meant, check the cable.

      - alert: InfiniBandSlowBringUp
        # The metric keeps its value until the next boot, so the alert is limited to the first hour of uptime.
        expr: ib_ready_boot_wait_seconds > 60 and on (job, instance) time() - node_boot_time_seconds < 3600
        labels:
          severity: info
        annotations:
          summary: '{{ $labels.instance }} waited {{ $value | humanizeDuration }} for InfiniBand at boot'
          description: Run journalctl -b -u ib-ready on the node to see which step was slow.

      - alert: InfiniBandBadSettings
        expr: ib_ready_settings_ok == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The ib-ready settings of {{ $labels.instance }} are bad
          description: Older rules are in force, and a drained node is not resumed. Run ib-ready --check on the node.

      - alert: InfiniBandMetricsStale
        # If the monitor stops, node_exporter keeps serving its last verdict. The other alerts do not notice that.
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?ib[-_]ready\\.prom"} > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The InfiniBand metrics of {{ $labels.instance }} are {{ $value | humanizeDuration }} old
          description: Run systemctl status ib-ready-monitor on the node.
