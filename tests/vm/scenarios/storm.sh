# shellcheck shell=bash
# Random changes to six adapters while waits start and end, judged against what the test has set.
# kernel: 6.12
#
# Each round needs one ready port more than the storm is allowed to make ready, so a wait that passes
# has counted something stale, twice, or not ready. LAB_SEED picks another storm.

readonly rounds=12 steps=90 adapters=6
readonly ready_link='4 5 7 1'
readonly unready_links=('1 2 0xffff 0' '1 5 7 1' '2 5 7 1' '3 5 7 1' '4 5 7 0' '4 5 7 0xffff' '5 5 7 1')
# The model. An adapter is present if it has a name; fault is stall, fail or empty.
name=() ready=() fault=()

set_link() {
  local index=$1 verb=$2 link=$3
  vhca "$verb" "hca$index" 1 "$link"
  ready[index]=0
  [[ $link != "$ready_link" ]] || ready[index]=1
}

spoil() { set_link "$1" "$2" "${unready_links[RANDOM % ${#unready_links[@]}]}"; }

plug_in() {
  vhca add "hca$1" i
  name[$1]=hca$1 ready[$1]=0 fault[$1]=''
}

pull_out() {
  vhca del "hca$1"
  name[$1]=''
}

rename() {
  rdma dev set "${name[$1]}" name "$2"
  name[$1]=$2
}

set_fault() {
  vhca resume "hca$1"
  vhca fail "hca$1" 0
  [[ $2 != stall ]] || vhca stall "hca$1"
  [[ $2 != fail ]] || vhca fail "hca$1" 5
  fault[$1]=$2
}

may_be_ready() { ((($1 + round) % adapters < wanted - 1)); }

change_link() {
  if may_be_ready "$1" && ((RANDOM % 4)); then set_link "$1" "$2" "$ready_link"; else spoil "$1" "$2"; fi
}

random_step() {
  local index=$((RANDOM % adapters))
  if [[ -z ${name[index]:-} ]]; then
    plug_in $index
    return
  fi
  case $((RANDOM % 16)) in
    0) pull_out $index ;;
    1) rename $index "hca$index-$round-$step" ;;
    2) set_fault $index stall ;;
    3) set_fault $index fail ;;
    4 | 5 | 6 | 7) set_fault $index '' ;;
    8 | 9 | 10) change_link $index mute ;;
    *) change_link $index set ;;
  esac
}

# One wait that must time out, and one on the adapter that the storm leaves alone.
start_short_waits() {
  # On the one emulated processor, so short a wait may also end as no-resources.
  ends_in_time '[13]' --timeout=500ms &
  waits+=($!)
  ends_in_time 0 --timeout=60s --ports=calm --min-ports=1 &
  waits+=($!)
}

ends_in_time() {
  local now started
  read_clock
  started=$now
  exits "$1" '*' ib-ready "${@:2}"
  read_clock
  between 0 $((now - started)) 20000
}

check_agrees_with_the_model() {
  local index expected=()
  for ((index = 0; index < adapters; index++)); do
    if [[ ${name[index]:-} && ${ready[index]} == 1 && -z ${fault[index]} ]]; then expected+=("\"${name[index]}\""); fi
  done
  json_holds ".verdict == \"not-ready\" and [.ports[] | select(.ready and .device != \"calm\") | .device]
    == [$(IFS=, && echo "${expected[*]}")]" ib-ready --check --json
}

# Makes just enough adapters ready, and leaves the rest as the storm left them.
heal() {
  local index verbs=(set mute)
  for ((index = 0; index < adapters; index++)); do
    (((index + round) % adapters < wanted)) || continue
    [[ ${name[index]:-} ]] || plug_in $index
    set_fault $index ''
    set_link $index "${verbs[RANDOM % 2]}" "$ready_link"
  done
}

play_round() {
  local wanted=$((2 + RANDOM % 4)) waits=() index step pid
  echo "seed $LAB_SEED, round $round: $wanted ports wanted"
  systemctl stop ib-ready
  for ((index = 0; index < adapters; index++)); do
    if [[ ${name[index]:-} ]] && ! may_be_ready $index; then spoil $index set; fi
  done
  configure '[Gate]' Timeout=infinity '[Require]' 'Ports=hca*' "MinPorts=$wanted"
  start_gate
  gate_awaits 'ports ready'
  for ((step = 0; step < steps; step++)); do
    ((step % 30)) || start_short_waits
    random_step
    pause 0.01
  done
  for pid in "${waits[@]}"; do wait "$pid"; done
  check_agrees_with_the_model
  unit_is ib-ready activating
  heal
  gate_opens
}

test_1080_random_steps_bring_no_false_READY_and_no_missed_one() {
  local round
  RANDOM=$LAB_SEED
  add_port active calm
  for ((round = 0; round < rounds; round++)); do
    systemctl reset-failed
    play_round
  done
}
