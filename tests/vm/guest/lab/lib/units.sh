# shellcheck shell=bash
# Drives and observes the shipped units.

property() { systemctl show --value --property="$2" "$1"; }
unit_is() { prints "$2" property "$1" ActiveState; }

# configure LINE...: the settings for this test.
configure() {
  mkdir -p /etc/ib-ready.conf.d
  printf '%s\n' "$@" >/etc/ib-ready.conf.d/test.conf
}

start_gate() { systemctl start --no-block ib-ready; }
gate_opens() { eventually unit_is ib-ready active; }

# Waits until STATUS= has the text. The gate must then still be shut.
gate_awaits() {
  eventually prints "*$1*" property ib-ready StatusText
  unit_is ib-ready activating
}

# gate_fails TEXT: it gives up by itself, with that in its last STATUS=.
gate_fails() {
  eventually unit_is ib-ready failed
  prints 1 property ib-ready ExecMainStatus
  prints "*$1*" property ib-ready StatusText
}

# Milliseconds from the start of the gate until it opened or failed.
gate_took() {
  echo $((($(property ib-ready StateChangeTimestampMonotonic) - $(property ib-ready ExecMainStartTimestampMonotonic)) / 1000))
}

# unit_holds UNIT PATTERN: one of its processes has a descriptor whose target matches the glob.
unit_holds() {
  local pid
  while read -r pid; do
    [[ -z $(find "/proc/$pid/fd" -lname "$2" 2>/dev/null) ]] || return 0
  done <"/sys/fs/cgroup/system.slice/$1.service/cgroup.procs"
  return 1
}

# What openibd looks for before it agrees to restart.
anything_holds_a_device() { [[ $(find /proc/[0-9]*/fd -lname '/dev/infiniband/*' 2>/dev/null) ]]; }

subscribed() { unit_holds "$1" 'anon_inode:*infinibandevent*'; }

# Each test starts with an empty journal.
journal() { journalctl --quiet "$@"; }

# logged PATTERN FIELD=VALUE...: waits for messages with those fields that match the glob.
logged() { eventually prints "$1" journal --output=cat "${@:2}"; }

# started_after UNIT OTHER: UNIT began to start only once OTHER was up.
started_after() {
  local begun up
  begun=$(property "$1" InactiveExitTimestampMonotonic)
  up=$(property "$2" ActiveEnterTimestampMonotonic)
  between 1 "$up" "$begun"
}

# What an fstab with a network mount does: pulls network-online.target into the boot.
want_network_online() {
  systemctl --quiet add-wants multi-user.target network-online.target
  systemctl --quiet enable ib-ready
}

# link_drop_in FILE UNIT
link_drop_in() {
  mkdir -p "/etc/systemd/system/$2.d"
  ln -s "/usr/share/ib-ready/$1" "/etc/systemd/system/$2.d/"
}

# enable_slurm wait|strict: a one-node cluster behind the gate, with that shipped drop-in.
enable_slurm() {
  link_drop_in "slurmd-$1.conf" slurmd.service
  systemctl --quiet enable munge slurmctld slurmd
}

node_is() { prints "$1" sinfo --noheader --format=%T; }
reason_is() { prints "$1" sinfo --noheader --format=%E; }
health_check() { SLURMD_NODENAME=node1 /usr/share/ib-ready/slurm-health-check; }

job_runs() {
  within 120 node_is idle
  exits 0 "$HOSTNAME" timeout 120 srun hostname
}

# Starts a job that runs until job_ends_well.
start_job() {
  rm -f /tmp/job-*
  within 120 node_is idle
  sbatch --quiet --no-requeue --output=/dev/null --job-name=long \
    --wrap='touch /tmp/job-runs; until [ -e /tmp/job-may-end ]; do sleep 1; done'
  eventually test -e /tmp/job-runs
}

job_ends_well() {
  touch /tmp/job-may-end
  eventually prints '' squeue --noheader
  prints COMPLETED sort -u <(squeue --noheader --states=all --name=long --format=%T)
}

# Any wait for the gate would take far longer, as long as the settings have Timeout=10min.
restart_slurmd() {
  local pid
  pid=$(property slurmd MainPID)
  timeout 30 systemctl restart slurmd
  unit_is slurmd active
  not prints "$pid" property slurmd MainPID 2>/dev/null
}

failed_units() { systemctl --failed --plain --no-legend | cut -d' ' -f1 | xargs; }

host_heals() {
  gate_opens
  eventually prints running systemctl is-system-running
  eventually unit_is ib-ready-retry inactive
}

# enable_sm DEVICE: Debian's own OpenSM units, on that adapter, which must be `switched`.
enable_sm() {
  modprobe ib_umad
  echo "PORTS=$(guid_of "$1")" >/etc/default/opensm
  systemctl --quiet enable opensm
}

# systemd breaks a cycle by dropping a job, and only says so.
boot_had_no_cycle() {
  eventually unit_is multi-user.target active
  prints '' journal --output=cat --grep='ordering cycle'
}

# The README's setup for Slurm, for before_boot. A requeued job may start again as soon as its credential has expired.
follow_slurm_setup() {
  systemctl --quiet enable munge slurmctld slurmd ib-ready ib-ready-slurm
  block README.md 'Protect a Slurm node' 2 >>/etc/slurm/slurm.conf
  echo AuthInfo=cred_expire=20 >>/etc/slurm/slurm.conf
}

# submit NAME COMMAND: a batch job whose output goes to /tmp/NAME.
submit() { sbatch --quiet --chdir=/tmp --output="/tmp/$1" --job-name="$1" --wrap="$2"; }
