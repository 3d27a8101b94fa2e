# Only the headers of fmt and nlohmann-json are used, so that nodes need neither library.
fmt_headers = dependency('fmt', include_type: 'system').partial_dependency(includes: true)
fmt = declare_dependency(
  link_with: static_library('format', 'base/format.cpp', cpp_args: '-DFMT_HEADER_ONLY', dependencies: fmt_headers),
  dependencies: fmt_headers,
)
# The package of EL8 has no .pc file, so finding the header is enough.
json = dependency('nlohmann_json', method: 'pkg-config', required: false, include_type: 'system')
meson.get_compiler('cpp').has_header('nlohmann/json.hpp', dependencies: json, required: true)

version = '-DIB_READY_VERSION="@0@"'.format(meson.project_version())

sources = files(
  'base/text.cpp', 'base/time.cpp',
  'model/counters.cpp', 'model/fabric.cpp', 'model/pcie.cpp', 'model/pkey_table.cpp', 'model/selector.cpp',
  'model/settings.cpp', 'model/snapshot.cpp', 'model/sysfs_values.cpp', 'model/values.cpp',
  'rules/all_rules.cpp', 'rules/counter_limit.cpp', 'rules/full_pcie.cpp', 'rules/interface.cpp', 'rules/live_sm.cpp',
  'rules/max_flaps.cpp', 'rules/max_link_errors.cpp', 'rules/min_firmware.cpp', 'rules/min_mtu.cpp',
  'rules/min_pcie.cpp', 'rules/min_rate.cpp', 'rules/neighbor.cpp', 'rules/pkey.cpp', 'rules/reach.cpp',
  'rules/rule.cpp', 'rules/verbs.cpp',
  'gate/accept_advice.cpp', 'gate/assess.cpp', 'gate/drain_reason.cpp', 'gate/fabric_schedule.cpp', 'gate/gate.cpp',
  'gate/group.cpp', 'gate/job_tracker.cpp', 'gate/jobs.cpp', 'gate/lost_ports.cpp', 'gate/roles.cpp', 'gate/watch.cpp',
  'gate/worked_ports.cpp',
  'os/child.cpp', 'os/claims.cpp', 'os/files.cpp', 'os/loop.cpp', 'os/queue_pair.cpp', 'os/run_in_child.cpp',
  'os/timed_child.cpp', 'os/tree.cpp', 'os/unit_name.cpp', 'os/verbs.cpp',
  'config/conditions.cpp', 'config/diag_files.cpp', 'config/flags.cpp', 'config/host_list.cpp', 'config/ini.cpp',
  'config/kernel_command_line.cpp', 'config/merge.cpp', 'config/modes.cpp', 'config/options.cpp', 'config/sources.cpp',
  'config/table.cpp',
  'host/details.cpp', 'host/host_events.cpp', 'host/interfaces.cpp', 'host/inventory.cpp', 'host/job_runner.cpp',
  'host/link_record.cpp', 'host/netlink.cpp', 'host/rdma_devices.cpp', 'host/rounds.cpp', 'host/run_record.cpp',
  'host/state_file.cpp', 'host/verbs_listener.cpp', 'host/worked_format.cpp', 'host/worked_record.cpp',
  'host/workers.cpp',
  'report/change_log.cpp', 'report/formats.cpp', 'report/log_entry.cpp', 'report/logger.cpp', 'report/metrics_file.cpp',
  'report/notifier.cpp', 'report/port_history.cpp', 'report/remarks.cpp', 'report/sink.cpp', 'report/verdict_json.cpp',
  'run/boot_wait.cpp', 'run/check.cpp', 'run/forget.cpp', 'run/live_watch.cpp', 'run/monitor.cpp', 'run/replay.cpp',
  'run/session.cpp', 'run/wait.cpp',
  'diag/check_config.cpp', 'diag/counters.cpp', 'diag/dump.cpp', 'diag/dump_tree.cpp', 'diag/fleet.cpp',
  'diag/from_host.cpp', 'diag/links.cpp', 'diag/lint.cpp', 'diag/listing.cpp', 'diag/pin_warnings.cpp',
  'diag/print_config.cpp', 'diag/probe.cpp', 'diag/probe_port.cpp', 'diag/status.cpp', 'diag/table.cpp',
)
sources += custom_target('reasons.cpp', output: 'reasons.cpp', command: [print_reasons, 'program'], capture: true)
libraries = [
  fmt,
  json,
  dependency('libsystemd', version: '>=239', include_type: 'system'),
  dependency('libnl-3.0', include_type: 'system'),
  dependency('libnl-route-3.0', include_type: 'system'),
  dependency('libibverbs', include_type: 'system'),
]

umad = dependency('libibumad', required: get_option('fabric'), include_type: 'system')
mad = dependency('libibmad', required: get_option('fabric'), include_type: 'system')
has_fabric = umad.found() and mad.found()
if has_fabric
  libraries += [umad, mad]
  sources += files('fabric/attributes.cpp', 'fabric/mad_port.cpp', 'fabric/questions.cpp', 'fabric/walk.cpp')
else
  sources += files('fabric/absent.cpp')
endif

# A unity build parses the headers only a few times, and gains nothing from precompiling them.
precompiled = get_option('unity') == 'on' ? [] : ['pch/system_headers.hpp']
app_library = static_library('app', sources, cpp_args: version, cpp_pch: precompiled, dependencies: libraries)
app = declare_dependency(link_with: app_library, include_directories: include_directories('.'), dependencies: libraries)
ib_ready = executable('ib-ready', 'main.cpp', dependencies: app, install: true, cpp_args: version)

summary('Fabric rules and --links', has_fabric, bool_yn: true)
