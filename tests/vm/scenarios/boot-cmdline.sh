# shellcheck shell=bash
# Settings on the kernel command line.
# kernel: 6.1
# cmdline: ib_ready.min-ports=2 ib_ready.timeout=10min

before_boot() {
  configure '[Gate]' Timeout=0 '[Require]' MinPorts=1
  want_network_online
  add_port active mlx5_0
  add_port init mlx5_1
}

test_the_command_line_overrides_the_files() {
  gate_awaits '(1/2 ports ready)'
  link_active mlx5_1
  eventually unit_is network-online.target active
  started_after network-online.target ib-ready
}
