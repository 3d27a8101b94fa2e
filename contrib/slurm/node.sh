# shellcheck shell=bash
# Reads what slurmctld knows about this node.
# shellcheck disable=SC2034,SC2154 # the modules share their variables

# Slurm's state is a set of flags, such as DOWN+DRAIN+DYNAMIC_NORM. Slurm 20.11 shows some flags as signs, such as
# * for NOT_RESPONDING, and has older names for some others. This function sets $state, with the newer names.
# shellcheck disable=SC2016 # $ is one of the signs
set_state() {
  local flags=${1^^} sign
  for sign in '*NOT_RESPONDING' '$MAINTENANCE' '@REBOOT_REQUESTED' '^REBOOT_ISSUED' '#POWERING_UP' '%POWERING_DOWN' \
    '~POWERED_DOWN' '!POWER_DOWN'; do
    flags=${flags//"${sign:0:1}"/+${sign:1}}
  done
  flags=+$flags+
  flags=${flags/+DRAINED+/+IDLE+DRAIN+}
  flags=${flags/+DRAINING+/+ALLOCATED+DRAIN+}
  flags=${flags/+FAILING+/+ALLOCATED+FAIL+}
  state=${flags/+REBOOT+/+DOWN+REBOOT_ISSUED+}
}

# has_flag GLOB...: whether a flag of the node's state matches any GLOB.
has_flag() {
  local flag glob
  for flag in ${state//+/ }; do
    # shellcheck disable=SC2053 # a glob on purpose
    for glob; do [[ $flag != $glob ]] || return 0; done
  done
  return 1
}

# With one name in --nodes, sinfo asks slurmctld for that node alone.
ask_sinfo() { call_slurm sinfo --local --all --noheader --Node --nodes="$node" "$@"; }

# Sets $state, $reason and $reason_time. Call it just before an update, or the update may undo a person's change.
read_node() {
  local short_state all_flags
  ask_sinfo --Format='StateLong:0|,StateComplete:0|,TimeStamp:0|,Reason:0'
  # A node has a line for each of its partitions. Slurm 20.11 adds a line that complains of StateComplete.
  if [[ ! $answer =~ [^[:space:]]+\|[^$'\n']* ]]; then
    find_other_node_name || give_up "Slurm has no node $node in any partition; $name_advice"
    read_node
    return
  fi
  IFS='|' read -r short_state all_flags reason_time reason <<<"${BASH_REMATCH[0]}"
  [[ $reason != none ]] || reason=''
  [[ $reason_time =~ ^[0-9]+$ ]] || reason_time=0
  [[ $all_flags == *[a-z]* ]] || all_flags=''
  set_state "${all_flags:-$short_state}"
  # In Slurm 20.11, "drained" hides DOWN. The answer may also have warnings about slurm.conf.
  if [[ -z $all_flags ]] && has_flag DRAIN; then
    ask_sinfo --states=down --format=%N
    [[ $'\n'$answer$'\n' != *$'\n'"$node"$'\n'* ]] || state+=DOWN+
  fi
}

boot_time() { sed -n 's/^btime //p' /proc/stat; }

# Sets $state, $next_state and $slurmd_start_time. scontrol fetches every node of the cluster for this, so use it only
# where sinfo cannot tell.
read_full_record() {
  local key value
  call_slurm scontrol show node "$node"
  state='' next_state='' slurmd_start_time=''
  while IFS='=' read -r key value; do
    case ${key##* } in
      State) [[ $state ]] || set_state "${value%% *}" ;;
      NextState) next_state=$value ;;
      BootTime) slurmd_start_time=${value##*SlurmdStartTime=} ;;
    esac
  done <<<"$answer"
  [[ $state ]] || give_up "scontrol shows no state"
  # slurmctld forgets SlurmdStartTime when it restarts. Use the time of the reason instead, since slurmd ran until then.
  [[ $slurmd_start_time =~ ^[0-9]+$ ]] || slurmd_start_time=$reason_time
}

# Whether the host has booted since slurmd last registered. Call it only for a node that is DOWN.
has_booted_since_registering() {
  ((reason_time >= $(boot_time))) || return 0
  read_full_record
  ((slurmd_start_time < $(boot_time)))
}
