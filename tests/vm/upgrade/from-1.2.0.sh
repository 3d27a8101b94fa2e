# shellcheck shell=bash
# The steps that the apt and dnf scenarios of platforms/ share. lab/stage gives this file to the guest.

# Debian's rpm keeps its database in $HOME.
dnf() { HOME=/root command dnf --assumeyes --releasever=9 --disablerepo='*' "$@"; }

# set_up_old_node apt|dnf: installs release 1.2.0, with the Slurm setup of its README and an edited settings file.
set_up_old_node() {
  local setup=(README-1.2.0.md 'Protect a Slurm node')
  if [[ $1 == apt ]]; then dpkg --install /lab/released.deb; else dnf install /lab/base.rpm /lab/released.rpm; fi
  # systemd does not run yet, so it can start nothing.
  block "${setup[@]}" 1 | sed 's/ --now//' | bash -e
  block "${setup[@]}" 2 >>/etc/slurm/slurm.conf
  systemctl --quiet enable munge slurmctld slurmd
  printf '%s\n' '[Gate]' Timeout=10min >>/etc/ib-ready.conf
}

# MinPCIe= is left out, since the test adapter has no PCIe link. The node has three rails instead of eight, since an
# emulated processor cannot do eight tests of Verbs= in time.
use_the_old_rules() {
  block README-1.2.0.md Use 1 | sed -e 's/^Host=.*/Host=node1/' -e 's/^MinPorts=8/MinPorts=3/' -e /^MinPCIe=/d \
    >>/etc/ib-ready.conf
  grep -qx MinPorts=3 /etc/ib-ready.conf
  modprobe ib_uverbs
}

# add_adapter down|active N [EDR|NDR]
add_adapter() {
  local slot=$(($2 + 1)).0 four_lanes=2
  local -A speed=([EDR]=32 [NDR]=128)
  vhca plug "$slot"
  add_port "$1" "mlx5_$2" "pci=$slot"
  vhca rate "mlx5_$2" 1 $four_lanes "${speed[${3:-NDR}]}"
}

add_three_rails() {
  local rail
  for rail in 0 1 2; do add_adapter active $rail; done
  # Healthy ports have lost their links in the past. MaxFlaps=, which now has a default, must not count those losses.
  vhca count mlx5_0 1 link_downed 20
  vhca count mlx5_1 1 link_downed 255
}

# What slurmctld has logged about drains since the job started. This also shows a drain that was undone at once.
drains_in_the_log() {
  journalctl --sync
  journal --output=cat --after-cursor="$(</tmp/cursor)" --unit=slurmctld | grep -iE 'drain|reason set'
}

what_an_upgrade_keeps() {
  cat /etc/ib-ready.conf /run/ib-ready/boot
  readlink -e /etc/systemd/system/slurmd.service.d/slurmd-wait.conf
  systemctl is-enabled ib-ready ib-ready-slurm
  property slurmd MainPID
  property ib-ready InvocationID
}

# apt has no --yes and no terminal, so it fails if it or dpkg asks a question.
upgrade_by_apt() { (cd /lab && apt install ./ib-ready.deb </dev/null); }
upgrade_by_dnf() { dnf upgrade /lab/ib-ready.rpm; }

# upgrade_under_a_job apt|dnf
upgrade_under_a_job() {
  local before unit checker
  local -A old_run
  # Polling would take processor time from the boot.
  systemctl is-system-running --wait || true
  start_job
  journalctl --sync
  journal --lines=1 --output=json | jq -r .__CURSOR >/tmp/cursor
  prints 'ib-ready 1.2.0' ib-ready --version
  before=$(what_an_upgrade_keeps)
  for unit in ib-ready-{monitor,slurm}; do
    unit_is "$unit" active
    old_run[$unit]=$(property "$unit" InvocationID)
  done

  # slurmd may run its health check at any moment of the upgrade, so the check runs all the time here.
  until [[ -e /tmp/upgraded ]]; do health_check || pause 1; done &
  checker=$!
  trap 'touch /tmp/upgraded' EXIT
  "upgrade_by_$1"
  touch /tmp/upgraded
  wait "$checker"

  not prints 'ib-ready 1.2.0' ib-ready --version 2>/dev/null
  diff <(echo "$before") <(what_an_upgrade_keeps)
  for unit in "${!old_run[@]}"; do
    eventually unit_is "$unit" active
    [[ $(property "$unit" InvocationID) != "${old_run[$unit]}" ]]
  done
  # Once this record exists, a check applies the new defaults in full.
  eventually test -s /var/lib/ib-ready/worked
  eventually health_check
  eventually exits 0 'ready: 3/3 ports*' ib-ready --check
  node_is allocated
  job_ends_well
  job_runs
  prints '' drains_in_the_log
}

lose_and_regain_a_rail() {
  link_down mlx5_2
  # udev has renamed the adapter after its slot.
  eventually reason_is 'no-link: ibP1p0s3f0:1 *'
  node_is drained
  # This also shows that drains_in_the_log sees a drain.
  eventually prints '*DRAIN*' drains_in_the_log
  link_active mlx5_2
  job_runs
}
