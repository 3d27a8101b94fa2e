# shellcheck shell=bash
# Runs Slurm's commands with a time limit, and finds Slurm's name for this node.

# The time limit of one call, in seconds. It is the default of Slurm's MessageTimeout=.
call_limit=10

# slurmd sets no PATH. If slurmd is PREFIX/sbin/slurmd, Slurm's commands are in PREFIX/bin.
PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
parent=$(readlink "/proc/${caller:-$PPID}/exe")
[[ $parent != */sbin/slurm* ]] || PATH=${parent%/sbin/*}/bin:$PATH
export PATH
# An administrator's shell may have variables that change what sinfo prints.
unset "${!SINFO_@}"

# try_slurm COMMAND...: sets $answer to all that the command prints, with times in seconds since 1970.
# If the command fails, $answer says why.
try_slurm() {
  local status=0
  answer=$(SLURM_TIME_FORMAT=%s timeout --kill-after=2 $call_limit "$@" 2>&1 </dev/null) || status=$?
  case $status in
    0) return 0 ;;
    124 | 137) answer="$1 gave no answer within $call_limit s" ;;
    127) answer="$1 is not in $PATH; set PATH in /etc/sysconfig/slurmd or /etc/default/slurmd" ;;
    *) answer="$1 failed: ${answer//$'\n'/; }" ;;
  esac
  return $status
}

# Like try_slurm, but a failure ends the script. So if slurmctld does not answer, a run waits for it only once.
call_slurm() { try_slurm "$@" || give_up "$answer"; }

# Prints the options of the running slurmd, and then the options of its next start.
slurmd_options() {
  local pid
  pid=$(systemctl show --value --property=MainPID slurmd.service 2>/dev/null)
  [[ ${pid:-0} == 0 ]] || tr '\0' ' ' <"/proc/$pid/cmdline"
  echo " ${SLURMD_OPTIONS-} $(systemctl show --value --property=ExecStart slurmd.service 2>/dev/null)"
}

name_advice='set SLURMD_NODENAME in /etc/sysconfig/slurmd or /etc/default/slurmd'

# Sets $node from the output of `scontrol show aliases`. Fails if that has no name.
take_alias() {
  local names=${answer##*$'\n'} short_name=${HOSTNAME%%.*}
  [[ $names =~ ^[[:alnum:]._\ -]+$ ]] || return 1
  if [[ " $names " == *" $short_name "* ]]; then
    node=$short_name
  elif [[ $names != *' '* ]]; then
    node=$names
  else
    give_up "slurm.conf has several nodes on this host ($names); $name_advice"
  fi
}

# Sets $node to Slurm's name for this node. It tries the same sources as slurmd, in the same order, and does not call
# slurmctld.
find_node_name() {
  node=${SLURMD_NODENAME-} name_is_guessed=false
  # The service has read these files already, but a run by hand has not.
  [[ $node ]] || node=$(sed -En "s/^\s*SLURMD_NODENAME=[\"']?([[:alnum:]._-]+).*/\1/p" /etc/sysconfig/slurmd \
    /etc/default/slurmd 2>/dev/null | tail -n 1)
  [[ -z $node ]] || return 0
  if [[ $(slurmd_options) =~ \ -[A-Za-z]*N\ *([[:alnum:]][[:alnum:]._-]*) ]]; then
    node=${BASH_REMATCH[1]}
    return
  fi
  # This finds the name by NodeHostname=. A dynamic node has no entry there.
  call_slurm scontrol show aliases "${HOSTNAME%%.*}"
  ! take_alias || return 0
  if [[ $HOSTNAME == *.* ]]; then
    call_slurm scontrol show aliases "$HOSTNAME"
    ! take_alias || return 0
  fi
  node=${HOSTNAME%%.*} name_is_guessed=true
}

# Call this if Slurm does not know the name that find_node_name has guessed. It asks the resolver for the full host
# name. That lookup comes last, since it may wait for DNS.
find_other_node_name() {
  local full_name
  $name_is_guessed || return 1
  name_is_guessed=false
  full_name=$(timeout $call_limit hostname --fqdn 2>/dev/null) || return 1
  try_slurm scontrol show aliases "$full_name" && take_alias
}
