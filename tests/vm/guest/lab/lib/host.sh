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
  rm -rf /run/ib-ready/* /var/lib/ib-ready/* /etc/ib-ready.conf.d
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

has_rebooted() { [[ -e /lab/reboot-began ]]; }

# Reboots through systemd. before_boot and the calling test then run again, and this time it returns, unless the
# shutdown took as long as one of systemd's timeouts of 90 s.
reboot_once() {
  if has_rebooted; then
    between 0 $(($(</lab/reboot-ended) - $(</lab/reboot-began))) 80
    return
  fi
  date +%s >/lab/reboot-began
  systemctl start --no-block --job-mode=replace-irreversibly reboot.target
  sleep infinity
}

# block FILE HEADING N: the Nth block of code below that heading of a page that lab/boot has copied.
block() {
  awk -v heading="$2" -v wanted="$3" '
    /^ *```/ { inside = !inside; count += inside && below; next }
    !inside && /^#+ / { sub(/^#+ /, ""); below = $0 == heading }
    inside && below && count == wanted' "/lab/$1" | grep .
}

# follow FILE HEADING N: runs that block.
follow() {
  local commands
  commands=$(block "$@")
  bash -ec "$commands"
}

# write_script PATH: from standard input.
write_script() { cat >"$1" && chmod +x "$1"; }

# name_node NAME: for before_boot. Gives the host and its Slurm node that name.
name_node() { sed -i "s/node1/$1/g" /etc/hostname /etc/hosts /etc/slurm/slurm.conf; }
