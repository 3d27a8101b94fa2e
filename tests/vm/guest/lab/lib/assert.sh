# shellcheck shell=bash
# Assertions and waiting. Limits are far above need, so that a loaded host only slows a test down.

fail() {
  local frame
  echo "$*" >&2
  for ((frame = 1; frame < ${#FUNCNAME[@]} - 1; frame++)); do
    echo "  in ${FUNCNAME[frame]}, ${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}" >&2
  done
  exit 1
}

# Sets $now in milliseconds, without a fork and whatever the wall clock does.
read_clock() {
  read -r now _ </proc/uptime
  now=$((10#${now/./} * 10))
}

# sleep without a fork, which is dear under emulation.
pause() { read -r -t "$1" <>/lab/silence || true; }

# within SECONDS COMMAND...: waits for the command to succeed.
within() {
  local now limit
  read_clock
  limit=$((now + $1 * 1000))
  until "${@:2}" >/tmp/last-try 2>&1; do
    read_clock
    ((now < limit)) || fail "not within $1 s: ${*:2}"$'\n'"$(</tmp/last-try)"
    pause 0.05
  done
}

eventually() { within 60 "$@"; }

# The shell's own ! never ends a test.
not() { if "$@"; then return 1; fi; }

# matches TEXT GLOB. Parentheses stay text: after a * they would make a group that matches anything.
# shellcheck disable=SC2053 # a glob on purpose
matches() { [[ $1 == ${2//(/[(]} ]]; }

# prints PATTERN COMMAND...: the command's whole output matches the glob, whatever its status.
prints() {
  local output
  output=$("${@:2}" 2>&1) || true
  matches "$output" "$1" && return
  echo "${*:2}: expected '$1', got '$output'" >&2
  return 1
}

# exits STATUS PATTERN COMMAND...: the same, and it ends with that status.
exits() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  matches "$status" "$1" && matches "$output" "$2" && return
  echo "${*:3}: expected $1 and '$2', got $status and '$output'" >&2
  return 1
}

# between LOW VALUE HIGH
between() {
  (($1 <= $2 && $2 <= $3)) && return
  echo "$2 is not between $1 and $3" >&2
  return 1
}

# json_holds FILTER COMMAND...: the jq filter is true of the command's output.
json_holds() {
  local output
  output=$("${@:2}") || true
  [[ $(jq "$1" <<<"$output") == true ]] && return
  echo "${*:2}: expected $1, got $output" >&2
  return 1
}
