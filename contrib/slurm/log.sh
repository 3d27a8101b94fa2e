# shellcheck shell=bash
# Logging for the Slurm scripts.

# log LEVEL MESSAGE. slurmd keeps the output only of a script that fails, so each message also goes to syslog.
log() {
  printf '%s\n' "$2" >&2
  logger -t ib-ready-slurm -p "daemon.$1" -- "$2" 2>/dev/null || true
}

# Logs a drain or a resume. The message also appears with the link events, in `journalctl -t ib-ready`.
log_change() {
  log "$@"
  logger -t ib-ready -p "daemon.$1" -- "$2" 2>/dev/null || true
}

# Logs each line of standard input as a warning.
log_warnings() {
  local message
  while IFS= read -r message; do log warning "$message"; done
}

# Ends the script with status 3, which means "cannot tell".
give_up() {
  log err "$1; ${node:-this node} is neither drained nor resumed"
  exit 3
}
