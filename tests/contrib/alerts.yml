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

  - name: one node is down four minutes in every five, one has a single long outage, and one has short blips
    interval: 1m
    input_series:
      - {series: 'ib_ready_verdict{instance="a", verdict="not-ready"}', values: 0 1x3 0 1x3 0 1x3 0 1x3 0 0x40}
      - {series: 'ib_ready_verdict{instance="long", verdict="not-ready"}', values: 0 1x12 0x50}
      - {series: 'ib_ready_verdict{instance="blips", verdict="not-ready"}', values: 0x4 1 0x4 1 0x4 1 0x40}
    alert_rule_test:
      - {alertname: InfiniBandNotReady, eval_time: 19m}
      - alertname: InfiniBandUnstable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: InfiniBand comes and goes on a
              description: Run journalctl -t ib-ready on the node. MaxFlaps= keeps such a node drained.
      - {alertname: InfiniBandUnstable, eval_time: 50m}

  - name: a ready node loses a port for a while; another is not ready anyway
    interval: 1m
    input_series:
      - {series: 'ib_ready_verdict{instance="a", verdict="ready"}', values: 1x20}
      - {series: 'ib_ready_ports_ready{instance="a"}', values: 8 7x10 8x9}
      - {series: 'ib_ready_verdict{instance="out", verdict="ready"}', values: 1 0x19}
      - {series: 'ib_ready_ports_ready{instance="out"}', values: 8 7x19}
    alert_rule_test:
      - {alertname: InfiniBandPortLost, eval_time: 5m}
      - alertname: InfiniBandPortLost
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: a still takes jobs, but has lost 1 of its InfiniBand ports
              description: Run ib-ready --status on the node. If jobs need every port, raise MinPorts=.
      - {alertname: InfiniBandPortLost, eval_time: 13m}

  - name: firmware is compared within a board, and only where there is a majority
    interval: 1m
    input_series:
      - {series: 'node_infiniband_info{instance="a", device="d", board_id="X", firmware_version="28.2"}', values: 1x70}
      - {series: 'node_infiniband_info{instance="b", device="d", board_id="X", firmware_version="28.2"}', values: 1x70}
      - {series: 'node_infiniband_info{instance="c", device="d", board_id="X", firmware_version="28.1"}', values: 1x70}
      - {series: 'node_infiniband_info{instance="d", device="d", board_id="Y", firmware_version="20.1"}', values: 1x70}
      - {series: 'node_infiniband_info{instance="e", device="d", board_id="Y", firmware_version="20.2"}', values: 1x70}
    alert_rule_test:
      - {alertname: InfiniBandFirmwareDiffers, eval_time: 59m}
      - alertname: InfiniBandFirmwareDiffers
        eval_time: 62m
        exp_alerts:
          - exp_labels: {instance: c, device: d, board_id: X, firmware_version: '28.1', severity: info}
            exp_annotations:
              summary: d of c has firmware 28.1
              description: Most adapters of board X have another.
