unit_sources = files(
  'change_log.cpp',
  'counters.cpp',
  'docs.cpp',
  'fabric_schedule.cpp',
  'gate.cpp',
  'hosts.cpp',
  'outputs.cpp',
  'settings.cpp',
  'text.cpp',
  'verdict.cpp',
  'watch.cpp',
)
catch2_arguments = catch2.version().version_compare('>=3') ? ['-DCATCH2_V3'] : []
# Apart, or a unity build would compile Catch2 anew with every change to a test.
catch2_main = static_library('catch2-main', 'main.cpp', cpp_args: catch2_arguments, dependencies: catch2,
                             override_options: ['optimization=0'])

test('unit', executable('unit-tests', unit_sources,
  cpp_args: catch2_arguments + ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
  link_with: catch2_main,
  dependencies: [app, catch2],
  override_options: ['optimization=0'],
), timeout: 300)
