# shellcheck shell=bash
# Drains and resumes this node. The first row that fits the node's state in Slurm applies.
#
#   State in Slurm                             If the node is unfit                If the node is fit
#   -----------------------------------------  ----------------------------------  -----------------------------------
#   Rebooted, and registering will resume it   End the reboot, and drain           As in the rows below
#   Our drain, and also rebooting, powering    Update the reason                   Update the reason
#     up or down, FAIL or INVALID_REG
#   Our drain, and DOWN for no known reason    Update the reason                   Update the reason
#   Our drain, and DOWN for Slurm's reason     Update the reason                   Undrain, and restore Slurm's reason
#   Our drain                                  Update the reason                   Undrain
#   DOWN only until slurmd registers           Drain, and keep Slurm's reason      Nothing
#   DOWN, DRAIN or FAIL for another reason     Nothing                             Nothing
#   In service                                 Drain                               Nothing
#
# A drain is ours if its reason has our mark, or if Slurm made it because our Prolog failed. If it is unknown whether
# the node is fit, only the reason of our own drain is updated. Call read_node before any function of this file.
# shellcheck disable=SC2154 # the modules share their variables

# This text in the reason marks a drain as ours. Slurm stores it, so it survives a reboot of a diskless node. It
# disappears when a person sets another reason. It comes last, since sinfo -R shows only the first 20 characters.
mark=' [ib-ready]'
resumed_reason='resumed by ib-ready'
# When a DOWN node is drained, Slurm's own reason is kept after this separator. ReturnToService= depends on that reason.
old_reason_prefix='; was: '
# For how many seconds after a failure of our Prolog a "Prolog error" counts as ours.
prolog_report_limit=120

# Slurm appends its own reasons to a node's, each after " : ".
is_marked() { [[ $reason == *"$mark" || $reason == *"$mark : "* ]]; }

# When our Prolog last failed, in seconds since 1970, or 0.
prolog_failure_time() { stat --format=%Y "$run_folder/prolog-failed" 2>/dev/null || echo 0; }

# Slurm gives one of these reasons if our Prolog failed and could not drain the node first.
is_error_of_our_prolog() {
  local slurms_reason="^($resumed_reason : )?(Prolog error|batch job complete failure)( : .*)?$" delay
  [[ $reason =~ $slurms_reason ]] || return 1
  delay=$((reason_time - $(prolog_failure_time)))
  ((${delay#-} <= prolog_report_limit))
}

drained_by_us() { has_flag DRAIN && { is_marked || is_error_of_our_prolog; }; }

# A reboot or power saving may need the drain in order to finish.
held_by_slurm() { has_flag FAIL 'INVAL*' 'REBOOT*' 'POWER*'; }

# Prints the reasons that Slurm itself has set before and after our drain, if there are any.
slurms_reasons() {
  [[ $reason =~ "$old_reason_prefix"(.*)"$mark"(" : ".*)?$ || $reason =~ "$mark : "(.*)$ ]] &&
    printf '%s\n' "${BASH_REMATCH[1]}${BASH_REMATCH[2]-}"
}

down_until_it_registers() {
  local automatic="(Not responding|ResumeTimeout reached|[Rr]eboot (ASAP|requested|issued|timed out)|$resumed_reason)"
  has_flag DOWN && ! has_flag FAIL && { is_marked || [[ $reason =~ ^$automatic( : $automatic)*$ ]]; }
}

# Whether the node has just finished an `scontrol reboot`, and Slurm will resume it when slurmd registers.
returns_from_reboot() {
  has_flag REBOOT_ISSUED || return 1
  read_full_record
  ((slurmd_start_time < $(boot_time))) && [[ $next_state != DOWN* ]] && ! has_flag FAIL &&
    { [[ $next_state ]] || ! has_flag DRAIN; }
}

update_node() { call_slurm scontrol update "NodeName=$node" "$@"; }

# update_reason CAUSE ADVICE: for a node that we have drained.
update_reason() {
  local new_reason=$1$mark
  if has_flag DOWN || held_by_slurm; then
    [[ ! $reason =~ ("$old_reason_prefix".*)?"$mark"(" : ".*)?$ ]] || new_reason=$1${BASH_REMATCH[0]}
  fi
  [[ $reason != "$new_reason" ]] || return 0
  # Leave out State=DRAIN, since Slurm would log it as another drain.
  update_node "Reason=$new_reason"
  log_change warning "$node stays out: $1. $2"
}

# drain CAUSE ADVICE
drain() {
  local cause=$1
  if returns_from_reboot; then
    # After `scontrol reboot ASAP` or nextstate=RESUME, registering would lift any drain. So end the reboot first.
    # That is safe, since the node gets no job before it has registered.
    [[ -z $next_state ]] || update_node State=RESUME
  elif drained_by_us; then
    update_reason "$@"
    return
  elif down_until_it_registers; then
    # Keep the reason that Slurm would set when slurmd registers.
    if [[ $reason == 'Not responding' ]] && has_booted_since_registering; then reason='Node unexpectedly rebooted'; fi
    is_marked || cause+=$old_reason_prefix$reason
  elif has_flag DOWN DRAIN FAIL; then
    return 0
  fi
  update_node State=DRAIN "Reason=$cause$mark"
  log_change warning "drained $node: $1. $2"
}

may_resume() { drained_by_us && ! held_by_slurm && { ! has_flag DOWN || [[ $(slurms_reasons) ]]; }; }

# Slurm 23.11 to 25.11 without accounting keep the reason of a resumed node. Slurm's next drain would then look like ours.
clear_stale_mark() {
  if is_marked && ! has_flag DRAIN DOWN && ! held_by_slurm; then
    update_node "Reason=$resumed_reason"
    reason=$resumed_reason
  fi
}

undrain() {
  local error=''
  # Do not use RESUME. It would also undo a reboot or a DOWN that someone has ordered after read_node.
  try_slurm scontrol update "NodeName=$node" State=UNDRAIN || {
    (($? == 1)) || give_up "$answer"
    error=$answer
  }
  read_node
  # For a node that has not registered yet, scontrol reports an error although the drain is lifted.
  if [[ $error ]] && has_flag DRAIN; then give_up "$error"; fi
}

# resume VERDICT
resume() {
  if ! drained_by_us; then
    clear_stale_mark
  elif held_by_slurm; then
    update_reason "$1; Slurm still holds the node" 'It is resumed once Slurm has finished with it'
  elif ! may_resume; then
    update_reason "$1; Slurm has set the node DOWN" "Try: scontrol update NodeName=$node State=RESUME"
  elif has_flag DOWN; then
    update_node State=UNDRAIN "Reason=$(slurms_reasons)"
    log_change notice "resumed $node, unless ReturnToService keeps it down: $1"
  else
    undrain
    log_change notice "resumed $node: $1"
    clear_stale_mark
  fi
}
