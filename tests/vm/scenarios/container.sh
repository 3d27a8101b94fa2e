# shellcheck shell=bash
# The init container of integrations.md under runc, with namespaces and a /sys of its own.
# kernel: 6.1

bundle=/tmp/bundle

# The recipe's command, as JSON.
recipe_command() {
  block integrations.md 'A Kubernetes init container' 1 | sed -n 's/^ *command: \[\(.*\)\]/\1/p' | jq -R 'split(", ")'
}

# start_container FILTER: the image is the guest's own root. The jq filter changes the container's settings.
start_container() {
  runc delete --force wait
  mkdir -p $bundle/rootfs /host/sys
  mountpoint --quiet $bundle/rootfs || mount --bind --make-private / $bundle/rootfs
  rm -f $bundle/config.json
  runc spec --bundle $bundle
  jq --argjson command "$(recipe_command)" ".process += {terminal: false, args: \$command} | $1" $bundle/config.json \
    >$bundle/changed
  mv $bundle/changed $bundle/config.json
  runc run --bundle $bundle wait >$bundle/log 2>&1 &
}

waits_for_a_subnet_manager() {
  add_ethernet irdma0
  add_port init mlx5_0
  start_container "$1"
  eventually grep 'no-sm: mlx5_0:1' $bundle/log
  kill -0 $!
  link_active mlx5_0
  wait $!
  grep 'ready: 1/1 ports' $bundle/log
}

with_host_sys='.mounts += [{destination: "/host/sys", source: "/sys", type: "bind", options: ["rbind", "ro"]}]'

test_with_the_hosts_sys_it_waits_and_then_ends() { waits_for_a_subnet_manager "$with_host_sys"; }

test_without_the_volume_and_its_flag_too() {
  waits_for_a_subnet_manager '.process.args -= ["--sysfs-root=/host/sys"]'
}

test_a_forgotten_volume_is_no_pass() {
  add_port active mlx5_0
  start_container '.process.args += ["--timeout=1s"]'
  not wait $!
  grep '/host/sys has neither class/ nor bus/' $bundle/log
}
