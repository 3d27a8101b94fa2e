# shellcheck shell=bash
# The README's setup and the Nagios recipe, from the portable RPM, under Debian's policy in enforcing mode.
# kernel: 6.12
# disk: platforms
# product: rpm
# cmdline: security=selinux audit=1

setup='Protect a Slurm node'
nagios='Nagios and Icinga'

before_boot() {
  sed -i s/^SELINUX=.*/SELINUX=enforcing/ /etc/selinux/config
  rpm --install --nodeps /lab/ib-ready.rpm
  # systemd does not run yet.
  # shellcheck disable=SC2317 # the README's block calls it
  (systemctl() { command systemctl "${@/--now/--quiet}"; } && export -f systemctl && follow README.md "$setup" 1)
  configure '[Gate]' Timeout=10min '[Require]' Verbs=yes
  systemctl --quiet enable munge slurmctld slurmd
  systemctl --quiet disable nagios-nrpe-server
  add_port init mlx5_0

  # What was written before the policy is loaded has no label.
  # shellcheck disable=SC2046 # a word for each file
  setfiles -F /etc/selinux/default/contexts/files/file_contexts /etc /lab /var $(rpm --query --list --noghost ib-ready)
  chcon -t bin_t /lab/main /lab/call
  chcon -t etc_t /lab/environment
  chcon -t modules_object_t /lab /lab/vhca.ko
}

domain_of() { ps --no-headers -o label "$(property "$1" MainPID)" | cut -d: -f3; }

# The denials that name our programs or files, or the domain of our units and of whatever they run. The lab
# shares that domain, and its grep -P asks for executable memory.
our_denials() {
  journalctl --sync
  journal --output=cat _TRANSPORT=audit + _TRANSPORT=kernel | grep -E 'avc: +denied|SELINUX_ERR' |
    grep -E 'ib-ready|slurm-health|follow-monitor|check_ib|"(hold|retry)"|scontext=\w+:\w+:initrc_t' |
    grep -v 'execmem .*comm="grep"'
}

ask_nrpe() { /usr/lib/nagios/plugins/check_nrpe --host=127.0.0.1 --timeout=60 --command=check_ib; }

# start_nrpe N: with the Nth block of the recipe as its settings.
start_nrpe() {
  block integrations.md "$nagios" "$1" >/etc/nagios/nrpe.d/ib.cfg
  systemctl restart nagios-nrpe-server
  eventually /usr/lib/nagios/plugins/check_nrpe --host=127.0.0.1
  prints nrpe_t domain_of nagios-nrpe-server
}

test_slurmd_waits_for_a_late_link_and_runs_a_job() {
  prints Enforcing getenforce
  within 180 unit_is ib-ready activating
  gate_awaits 'no-sm: mlx5_0:1'
  link_active mlx5_0
  gate_opens
  job_runs
  started_after slurmd ib-ready
  prints initrc_t domain_of slurmd
  prints initrc_t domain_of ib-ready-monitor
  prints initrc_t domain_of ib-ready-slurm
}

drains_and_resumes() {
  link_down mlx5_0
  within 150 reason_is 'no-link: mlx5_0:1 *'
  node_is drained
  link_active mlx5_0
  job_runs
}

test_the_service_alone_drains_and_resumes() {
  drains_and_resumes
}

test_slurmd_alone_drains_and_resumes() {
  systemctl stop ib-ready-slurm
  block README.md "$setup" 2 >>/etc/slurm/slurm.conf
  block slurm.md 'slurm-health-check as HealthCheckProgram' 1 | sed s/=300$/=10/ >>/etc/slurm/slurm.conf
  scontrol reconfigure
  restart_slurmd
  drains_and_resumes
  unit_is ib-ready-slurm inactive
}

test_no_denial_names_our_programs() {
  prints '' our_denials
}

test_a_labelled_plugin_lets_NRPE_give_the_verdict() {
  follow integrations.md "$nagios" 2
  start_nrpe 3
  exits 0 'IB OK - ready: *' ask_nrpe
  link_down mlx5_0
  exits 2 'IB CRITICAL - no-link: *' ask_nrpe
  link_active mlx5_0
  prints '' our_denials
}

# This also shows that our_denials sees a denial.
test_without_the_plugin_NRPE_is_denied_and_says_so() {
  start_nrpe 1
  exits 3 'IB UNKNOWN - no-access: *' ask_nrpe
  eventually prints '*denied*comm="ib-ready"*:nrpe_t:*permissive=0*' our_denials
}
