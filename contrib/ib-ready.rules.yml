# Prometheus alerts for a fleet. Copy this file, name it under rule_files, and fit the thresholds to the site.
# A fleet is the targets of one job, and of one cluster if they carry that label.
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
        # Hosts without InfiniBand do not dilute the share. Two minutes outlast a failover of the subnet manager.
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
        # node_exporter serves the last verdict for ever, so the other alerts miss a monitor that has stopped.
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?ib[-_]ready\\.prom"} > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The InfiniBand metrics of {{ $labels.instance }} are {{ $value | humanizeDuration }} old
          description: Run systemctl status ib-ready-monitor on the node.
