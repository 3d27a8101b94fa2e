# For promtool test rules. There is one sample a minute.
rule_files: [../../contrib/ib-ready.rules.yml]

tests:
  - name: a node stays not ready while its reason changes, and another only flaps
    interval: 1m
    input_series:
      - {series: 'ib_ready_verdict{instance="a", verdict="not-ready"}', values: 0 1x7 0}
      - {series: 'ib_ready_reason{instance="a", reason="no-link"}', values: _ 1x2 stale}
      - {series: 'ib_ready_reason{instance="a", reason="no-sm"}', values: _x4 1x4 stale}
      - {series: 'ib_ready_verdict{instance="b", verdict="not-ready"}', values: 0 1 1 0 0 1 1 0 0 0}
      - {series: 'ib_ready_reason{instance="b", reason="disabled"}', values: _ 1 1 stale _ 1 1 stale}
      - {series: 'ib_ready_verdict{instance="c", verdict="no-infiniband"}', values: 1x9}
    alert_rule_test:
      - {alertname: InfiniBandNotReady, eval_time: 5m}
      - alertname: InfiniBandNotReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: InfiniBand is not ready on a
              description: 'Reason: no-sm. Run ib-ready --status on the node.'
      - {alertname: InfiniBandNotReady, eval_time: 9m}

  - name: many at once takes both a number and a share
    interval: 1m
    # The alert only sums, so one series stands for many nodes.
    input_series:
      - {series: 'ib_ready_verdict{cluster="hit", verdict="not-ready"}', values: 0 4x5}
      - {series: 'ib_ready_verdict{cluster="hit", verdict="ready"}', values: 20 16x5}
      - {series: 'ib_ready_verdict{cluster="hit", verdict="no-infiniband"}', values: 500x6}
      - {series: 'ib_ready_verdict{cluster="large", verdict="not-ready"}', values: 9x6}
      - {series: 'ib_ready_verdict{cluster="large", verdict="ready"}', values: 991x6}
      - {series: 'ib_ready_verdict{cluster="small", verdict="not-ready"}', values: 2x6}
      - {series: 'ib_ready_verdict{cluster="small", verdict="ready"}', values: 2x6}
    alert_rule_test:
      - {alertname: InfiniBandManyNotReady, eval_time: 2m}
      - alertname: InfiniBandManyNotReady
        eval_time: 3m
        exp_alerts:
          - exp_labels: {cluster: hit, severity: critical}
            exp_annotations:
              summary: InfiniBand is not ready on 4 nodes at once
              description: Look for a common cause, such as a switch, the subnet manager or a change of settings.

  - name: a slow bring-up is told for an hour
    interval: 1m
    input_series:
      - {series: 'ib_ready_boot_wait_seconds{instance="slow"}', values: 95x70}
      - {series: 'node_boot_time_seconds{instance="slow"}', values: 0x70}
      - {series: 'ib_ready_boot_wait_seconds{instance="fast"}', values: 12x70}
      - {series: 'node_boot_time_seconds{instance="fast"}', values: 0x70}
    alert_rule_test:
      - alertname: InfiniBandSlowBringUp
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: slow, severity: info}
            exp_annotations:
              summary: slow waited 1m 35s for InfiniBand at boot
              description: Run journalctl -b -u ib-ready on the node to see which step was slow.
      - {alertname: InfiniBandSlowBringUp, eval_time: 61m}

  - name: settings stay bad on one node, and are soon mended on another
    interval: 1m
    input_series:
      - {series: 'ib_ready_settings_ok{instance="typo"}', values: 1 0x9}
      - {series: 'ib_ready_settings_ok{instance="mended"}', values: 1 0 0 1x7}
    alert_rule_test:
      - {alertname: InfiniBandBadSettings, eval_time: 5m}
      - alertname: InfiniBandBadSettings
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: typo, severity: warning}
            exp_annotations:
              summary: The ib-ready settings of typo are bad
              description: Older rules are in force, and a drained node is not resumed. Run ib-ready --check on the node.

  - name: only our own stale file counts
    interval: 1m
    input_series:
      - {series: 'node_textfile_mtime_seconds{instance="dead", file="/x/ib-ready.prom"}', values: 0x20}
      - {series: 'node_textfile_mtime_seconds{instance="live", file="/x/ib-ready.prom"}', values: 0+60x20}
      - {series: 'node_textfile_mtime_seconds{instance="live", file="/x/apt.prom"}', values: 0x20}
    alert_rule_test:
      - {alertname: InfiniBandMetricsStale, eval_time: 15m}
      - alertname: InfiniBandMetricsStale
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: dead, file: /x/ib-ready.prom, severity: warning}
            exp_annotations:
              summary: The InfiniBand metrics of dead are 20m 0s old
              description: Run systemctl status ib-ready-monitor on the node.
