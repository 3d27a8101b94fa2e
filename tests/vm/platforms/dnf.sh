# shellcheck shell=bash
# Debian's dnf upgrades, removes and installs the portable RPM on a Slurm node that booted with release 1.2.0.
# kernel: 6.1
# disk: platforms
# product: dnf
# cmdline: lsm=yama

before_boot() {
  dnf install /lab/base.rpm /lab/released.rpm
  printf '%s\n' '[Gate]' Timeout=10min >>/etc/ib-ready.conf
  systemctl --quiet enable ib-ready-monitor
  enable_slurm strict
  printf '%s\n' HealthCheckProgram=/usr/share/ib-ready/slurm-health-check HealthCheckInterval=10 >>/etc/slurm/slurm.conf
  add_port active mlx5_0
}

kept() {
  cat /etc/ib-ready.conf /run/ib-ready/boot
  property slurmd MainPID
  property ib-ready InvocationID
}

drop_in='ib-ready: the drop-in /etc/systemd/system/slurmd.service.d/slurmd-strict.conf remains'
drain='ib-ready: node1 stays drained.* scontrol update NodeName=node1 State=UNDRAIN'

# removes PATTERN COMMAND...: the command prints that, stops all of ours, and leaves slurmd free to restart.
removes() {
  local pid
  pid=$(property slurmd MainPID)
  # As on a node where slurmd has not started since the drop-in was linked.
  rm -rf /run/ib-ready/allowed
  exits 0 "$@"
  prints '' find /usr/bin /usr/libexec /usr/share -maxdepth 1 -name ib-ready
  prints '' pgrep -f 'ib-ready|follow-monitor'
  prints "$pid" property slurmd MainPID
  restart_slurmd
}

test_an_upgrade_under_a_job_restarts_only_the_monitor() {
  local before
  start_job
  prints 'ib-ready 1.2.0' ib-ready --version
  before=$(kept)
  dnf upgrade /lab/ib-ready.rpm
  not prints 'ib-ready 1.2.0' ib-ready --version
  diff <(echo "$before") <(kept)
  prints /usr/bin/ib-ready readlink "/proc/$(property ib-ready-monitor MainPID)/exe"
  prints $'enabled\nenabled\ndisabled' systemctl is-enabled ib-ready ib-ready-monitor ib-ready-slurm
  node_is allocated
}

test_a_removal_tells_of_the_drop_in_and_the_drain_and_the_job_goes_on() {
  systemctl enable --now ib-ready-slurm
  link_down mlx5_0
  eventually node_is draining
  removes "*$drop_in*$drain*" dnf remove ib-ready
  prints '*/slurmd-strict.conf' find /etc/systemd/system -xtype l -lname '*ib-ready*' -printf '%p'
  prints '' find /etc/systemd/system -name 'ib-ready*'
  job_ends_well
  link_active mlx5_0
  scontrol update NodeName=node1 State=UNDRAIN
  job_runs
}

test_an_install_enables_the_gate_and_starts_nothing() {
  # It has outlived the removal.
  systemctl stop ib-ready
  dnf install /lab/ib-ready.rpm
  # On EL, systemd's file triggers do this.
  systemctl daemon-reload
  prints $'enabled\ndisabled\ndisabled' systemctl is-enabled ib-ready ib-ready-monitor ib-ready-slurm
  prints $'inactive\ninactive\ninactive' systemctl is-active ib-ready ib-ready-monitor ib-ready-slurm
  exits 0 'ready: *' ib-ready --check
}

test_it_tells_of_NHC_but_not_of_a_drain_by_a_person() {
  scontrol update NodeName=node1 State=DRAIN Reason='bad DIMM'
  exits 0 "$drop_in*Delete it." /usr/libexec/ib-ready/leftovers
  install -D <(echo '* || check_ib_ready') /etc/nhc/nhc.conf
  exits 0 '*take check_ib_ready out of /etc/nhc/nhc.conf*' /usr/libexec/ib-ready/leftovers
  scontrol update NodeName=node1 State=UNDRAIN
}

test_a_removal_ends_although_slurmctld_hangs() {
  systemctl kill --signal=STOP slurmctld
  trap 'systemctl kill --signal=CONT slurmctld' EXIT
  # Longer than a test may last.
  sed '$a MessageTimeout=900' /etc/slurm/slurm.conf >/tmp/patient.conf
  SLURM_CONF=/tmp/patient.conf removes '*ib-ready: Slurm cannot show node1.*' dnf remove ib-ready
}

test_the_removal_of_the_deb_does_the_same() {
  dpkg --install /lab/ib-ready.deb
  systemctl start ib-ready-slurm
  link_down mlx5_0
  eventually node_is drained
  removes "*$drop_in*$drain*" dpkg --remove ib-ready
}

# The image is this guest's own system, which no longer has ib-ready.
test_the_recipe_for_an_image() {
  local root=/srv/images/compute
  dpkg --purge ib-ready
  mkdir -p $root/{dev,tmp}
  cp -al /usr $root
  cp -a /etc /var /bin /sbin /lib /lib64 $root
  cp -a /dev/null $root/dev
  rm -r $root/etc/systemd/system/slurmd.service.d
  dnf --installroot=$root install /lab/base.rpm
  cd /tmp || return
  cp /lab/ib-ready.rpm ib-ready-1.x86_64.rpm
  export -f dnf
  exits 0 '*cn?0001-1900? (1900 hosts): no group*gpu?001-064? (64 hosts): ?Require rails?*0 findings*' \
    follow install.md 'A stateless image' 1
  prints $'enabled\nenabled' systemctl --root=$root is-enabled ib-ready ib-ready-slurm
  test ! -e /usr/bin/ib-ready

  dnf --installroot=$root remove ib-ready
  cp /lab/ib-ready.deb $root/ib-ready_1.deb
  root=$root follow install.md 'A stateless image' 2
  prints enabled systemctl --root=$root is-enabled ib-ready
  exits 0 '*0 findings*' chroot $root ib-ready --check-config
}
