# Header-only, so that nodes need neither library.
fmt = declare_dependency(
  compile_args: '-DFMT_HEADER_ONLY',
  dependencies: dependency('fmt', include_type: 'system').partial_dependency(includes: true),
)
# EL8's has no .pc file.
json = dependency('nlohmann_json', method: 'pkg-config', required: false, include_type: 'system')
meson.get_compiler('cpp').has_header('nlohmann/json.hpp', dependencies: json, required: true)
includes = include_directories('.')

core_sources = files(
  'core/counters.cpp',
  'core/judge/fabric_rules.cpp',
  'core/judge/group.cpp',
  'core/judge/needs.cpp',
  'core/judge/roles.cpp',
  'core/judge/rules.cpp',
  'core/judge/sub_devices.cpp',
  'core/judge/verdict.cpp',
  'core/output/config.cpp',
  'core/output/from_host.cpp',
  'core/output/json.cpp',
  'core/output/listings.cpp',
  'core/output/metrics.cpp',
  'core/output/remarks.cpp',
  'core/output/status.cpp',
  'core/output/table.cpp',
  'core/parse/diag_files.cpp',
  'core/parse/sysfs_values.cpp',
  'core/parse/vpd.cpp',
  'core/reason.cpp',
  'core/settings/ini.cpp',
  'core/settings/kernel_command_line.cpp',
  'core/settings/merge.cpp',
  'core/settings/section.cpp',
  'core/settings/selector.cpp',
  'core/settings/table.cpp',
  'core/settings/values.cpp',
  'core/snapshot.cpp',
  'core/story/entry.cpp',
  'core/story/port_changes.cpp',
  'core/story/story.cpp',
  'core/text.cpp',
  'core/time.cpp',
  'core/wait/fabric_schedule.cpp',
  'core/wait/gate.cpp',
)
core = declare_dependency(
  link_with: static_library('core', core_sources, dependencies: [fmt, json]),
  include_directories: includes,
  dependencies: fmt,
)

sys_sources = files(
  'sys/base/files.cpp',
  'sys/base/loop.cpp',
  'sys/base/tree.cpp',
  'sys/local/host.cpp',
  'sys/local/inventory.cpp',
  'sys/local/pci.cpp',
  'sys/local/run_record.cpp',
  'sys/observe/fabric_prober.cpp',
  'sys/observe/hints.cpp',
  'sys/observe/jobs.cpp',
  'sys/observe/observer.cpp',
  'sys/observe/readings.cpp',
  'sys/observe/verbs_listener.cpp',
  'sys/observe/worker_pool.cpp',
  'sys/process/child.cpp',
  'sys/read/interfaces.cpp',
  'sys/read/netlink.cpp',
  'sys/read/port_files.cpp',
  'sys/read/rdma_netlink.cpp',
  'sys/read/reader.cpp',
  'sys/read/verbs.cpp',
  'sys/report/journal.cpp',
  'sys/report/notifier.cpp',
  'sys/report/sink.cpp',
  'sys/report/terminal.cpp',
)
sys_libraries = [
  dependency('libsystemd', version: '>=239', include_type: 'system'),
  dependency('libnl-3.0', include_type: 'system'),
  dependency('libnl-route-3.0', include_type: 'system'),
  dependency('libibverbs', include_type: 'system'),
]

umad = dependency('libibumad', required: get_option('fabric'), include_type: 'system')
mad = dependency('libibmad', required: get_option('fabric'), include_type: 'system')
has_fabric = umad.found() and mad.found()
if has_fabric
  sys_libraries += [umad, mad]
  sys_sources += files(
    'sys/fabric/attributes.cpp',
    'sys/fabric/mad_port.cpp',
    'sys/fabric/questions.cpp',
    'sys/fabric/walk.cpp',
  )
else
  sys_sources += files('sys/fabric/absent.cpp')
endif
sys = declare_dependency(
  link_with: static_library('sys', sys_sources, dependencies: [core, sys_libraries]),
  dependencies: [core, sys_libraries],
)

app_sources = files(
  'app/context.cpp',
  'app/fabric_access.cpp',
  'app/flags.cpp',
  'app/listing.cpp',
  'app/look.cpp',
  'app/modes/check.cpp',
  'app/modes/counters.cpp',
  'app/modes/links.cpp',
  'app/modes/monitor.cpp',
  'app/modes/print_config.cpp',
  'app/modes/retry.cpp',
  'app/modes/wait.cpp',
  'app/narrator.cpp',
  'app/options.cpp',
  'app/sources.cpp',
)
app = declare_dependency(link_with: static_library('app', app_sources, dependencies: sys), dependencies: sys)
ib_ready = executable('ib-ready', 'app/main.cpp', dependencies: app, install: true,
                      cpp_args: '-DIB_READY_VERSION="@0@"'.format(meson.project_version()))

summary('Fabric rules and --links', has_fabric, bool_yn: true)
