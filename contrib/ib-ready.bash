# shellcheck shell=bash
# Bash completion for ib-ready. The flags come from --help, so that the two cannot differ.

# Prints each flag as --help shows it, for example --check, --format=FORMAT.
_ib_ready_flags() {
  "${1/#\~/$HOME}" --help 2>/dev/null | sed -n 's/^  \(--[^ ]*\).*/\1/p'
}

# _ib_ready_names FOLDER GLOB: prints the names in a folder of sysfs.
_ib_ready_names() { (cd "$1" 2>/dev/null && compgen -G "$2"); }

# _ib_ready_values PLACEHOLDER TYPED: prints the completions of a flag's value, by the placeholder in --help.
_ib_ready_values() {
  local words
  case $1 in
    FILE) compgen -f -- "$2"; return ;;
    DIR) compgen -d -- "$2"; return ;;
    BOOL) words='yes no' ;;
    FORMAT) words='text json nagios prometheus' ;;
    MODE) words='auto required off' ;;
    WHEN) words='always boot check' ;;
    RATE) words='SDR DDR QDR FDR10 FDR EDR HDR NDR XDR' ;;
    LINK) words='Gen3x8 Gen3x16 Gen4x8 Gen4x16 Gen5x8 Gen5x16 Gen6x16' ;;
    BYTES) words='256 512 1024 2048 4096' ;;
    'pass|fail') words='pass fail' ;;
    'N|all') words=all ;;
    SELECTORS) words=$(_ib_ready_names /sys/class/infiniband '*') ;;
    NAMES) words=$(_ib_ready_names /sys/class/net 'ib*') ;;
    *) return ;;
  esac
  compgen -W "$words" -- "$2"
}

_ib_ready() {
  local typed=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} flag flags
  # Bash splits --flag=value into three words.
  if [[ $typed == = ]]; then
    typed=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  COMPREPLY=()
  mapfile -t flags < <(_ib_ready_flags "$1")
  for flag in "${flags[@]}"; do
    if [[ $flag == "$previous="* && $typed != -* ]]; then
      [[ $flag != *=FILE && $flag != *=DIR ]] || compopt -o filenames 2>/dev/null
      mapfile -t COMPREPLY < <(_ib_ready_values "${flag#*=}" "$typed")
      return 0
    fi
    [[ $flag != "$typed"* ]] || COMPREPLY+=("${flag/=*/=}")
  done
  [[ ${#COMPREPLY[@]} != 1 || ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}

complete -F _ib_ready ib-ready
