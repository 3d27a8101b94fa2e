# shellcheck shell=bash
# The state that a test starts from, and what is shown when it fails.

# For the boot that scenarios share: nothing loads RDMA modules unless a test does.
before_boot() {
  systemctl --quiet mask rdma-load-modules@.service rdma-ndd.service
}

# As after a boot with no adapter, no settings and no wait yet.
fresh_host() {
  eventually unit_is multi-user.target active
  # First, or it would start the gate on a host without adapters.
  systemctl stop ib-ready-retry
  vhca clear
  systemctl stop ib-ready ib-ready-monitor
  systemctl reset-failed
  rm -rf /run/ib-ready/* /etc/ib-ready.conf.d
  [[ -d /sys/module/ib_uverbs ]] || modprobe ib_uverbs
  journalctl --sync
  journalctl --rotate
  rm -f {/run,/var}/log/journal/*/*@*
}

describe_host() {
  echo "--- jobs and journal"
  systemctl list-jobs --no-legend
  journal --output=short-monotonic --no-hostname --lines=40
}

as_nobody() { setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"; }
