# shellcheck shell=bash
# Drives the test adapter. README.md lists vhca's commands.

vhca() { echo "$*" >/sys/module/vhca/parameters/ctl; }

# Each takes DEVICE [PORT].
link_down() { vhca set "$1" "${2:-1}" 1 2 0xffff 0; }
link_init() { vhca set "$1" "${2:-1}" 2 5 0xffff 0; }
link_active() { vhca set "$1" "${2:-1}" 4 5 7 1; }
link_active_unannounced() { vhca mute "$1" "${2:-1}" 4 5 7 1; }

# add_port down|init|active DEVICE [OPTION...]: an adapter with one InfiniBand port.
add_port() {
  vhca add "$2" i "${@:3}"
  "link_$1" "$2"
}

# ACTIVE with LID 1, as irdma is. The SM LID leaves the link layer as the only thing wrong with it.
add_ethernet() {
  vhca add "$1" e
  vhca set "$1" 1 4 5 1 1
}

# tally queries|ethernet_queries|counter_reads|vpd_reads
tally() { echo "$(</sys/module/vhca/parameters/"$1")"; }
reset_tally() { echo 0 >/sys/module/vhca/parameters/"$1"; }

tally_reaches() {
  local count
  read -r count </sys/module/vhca/parameters/"$1"
  ((count >= $2))
}

# Waits for N more port queries: proof that a waiter has seen the present state and goes on.
await_queries() {
  reset_tally queries
  eventually tally_reaches queries "$1"
}

# The port GUID of DEVICE, as Reach= and OpenSM take it.
guid_of() { echo "0x$(cut -d: -f5- "/sys/class/infiniband/$1/ports/1/gids/0" | tr -d :)"; }

# start_opensm DEVICE [OPTION...]: Debian's OpenSM on that adapter, which must be `switched`. It needs ib_umad.
start_opensm() {
  systemd-run --quiet --collect --unit=lab-opensm --property=TimeoutStopSec=5 opensm --guid "$(guid_of "$1")" "${@:2}"
}
stop_opensm() { systemctl stop lab-opensm; }
# Has it read its partitions and the whole fabric again.
sweep() { systemctl kill --signal=HUP lab-opensm; }
