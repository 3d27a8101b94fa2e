# shellcheck shell=bash
# Runs the site's own HealthCheckProgram before a resume.
#
# A node has only one drain reason, and checks such as NHC do not replace another program's reason. So if such a check
# fails during our drain, Slurm does not show it. Without this module, we would resume a node that fails that check.
# shellcheck disable=SC2034,SC2154 # the modules share their variables

# The time limit of the site's check, in seconds. slurmd has the same limit.
site_check_limit=60

# Sets $site_check to the program, or to nothing if Slurm would not have run one on this node during our drain.
find_site_check() {
  local key value program='' interval='' states=''
  call_slurm scontrol show config
  while read -r key _ value; do
    case $key in
      HealthCheckProgram) program=$value ;;
      HealthCheckInterval) interval=${value%% *} ;;
      HealthCheckNodeState) states=$value ;;
    esac
  done <<<"$answer"

  site_check=''
  [[ -x $program && ! $program -ef $health_check_script ]] || return 0
  [[ $interval != 0 || $states == *_ONLY* ]] || return 0
  # A check that is meant for idle nodes may harm jobs. If a drained node has jobs, it was never idle during the drain.
  if has_flag ALLOCATED MIXED && [[ ! $states =~ ANY|ALLOC|MIXED && $states != CYCLE ]]; then return 0; fi
  site_check=$program
}

# Runs $site_check as slurmd does, but with a PATH that has Slurm's commands. If it fails, sets $site_check_error to one line.
site_check_passes() {
  local output=$run_folder/site-check-output status=0 words
  # The check may leave a process running. So the output goes to a file, since a pipe would stay open. Descriptor 9 is
  # closed, so that such a process does not hold our lock.
  timeout --kill-after=2 $site_check_limit env --ignore-environment --chdir=/ "SLURMD_NODENAME=$node" \
    "PATH=$PATH" ${SLURM_CONF:+"SLURM_CONF=$SLURM_CONF"} "$site_check" </dev/null >"$output" 2>&1 9>&- || status=$?
  ((status != 0)) || return 0

  read -ra words < <(grep --text --max-count=1 '[[:graph:]]' "$output" | head --bytes=150 | tr -c '[:print:]' ' ')
  site_check_error="$site_check ends with status $status${words[*]:+: ${words[*]}}"
  ((status != 124 && status != 137)) || site_check_error="$site_check does not end within $site_check_limit s"
  return 1
}
