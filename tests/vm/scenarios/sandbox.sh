# shellcheck shell=bash
# The sandbox as a running unit has it.
# kernel: 6.12

test_the_gate_cannot_write_to_sys() {
  local write=(sh -c 'echo 0 >/sys/module/vhca/parameters/queries')
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: '
  "${write[@]}"
  exits 2 '*Read-only file system' nsenter --mount --target "$(property ib-ready MainPID)" "${write[@]}"
}

test_the_gate_can_write_only_to_its_own_folders() {
  local folder inside
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: '
  inside=(nsenter --mount --target "$(property ib-ready MainPID)")
  for folder in /etc /home /srv /tmp /usr /var/lib; do
    exits 1 '*Read-only file system' "${inside[@]}" touch $folder/file
  done
  prints '' "${inside[@]}" ls -A /root
  "${inside[@]}" touch /run/ib-ready/file /var/lib/ib-ready/file
}

test_under_its_system_call_filter_the_gate_opens_on_a_late_link_that_passes_Verbs() {
  configure '[Require]' Verbs=yes
  add_port init mlx5_0
  start_gate
  gate_awaits 'no-sm: '
  grep -x $'Seccomp:\t2' "/proc/$(property ib-ready MainPID)/status"
  link_active mlx5_0
  gate_opens
}
