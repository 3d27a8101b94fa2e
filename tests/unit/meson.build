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
# A library of its own, so that a unity build does not compile Catch2 again after each change to a test.
catch2_main = static_library('catch2-main', 'main.cpp', cpp_args: catch2_arguments, dependencies: catch2,
                             override_options: ['optimization=0'], build_by_default: false)

unit_tests = executable('unit-tests', unit_sources,
  cpp_args: catch2_arguments + ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
  link_with: catch2_main,
  dependencies: [app, catch2],
  override_options: ['optimization=0'],
  build_by_default: false,
)
programs += {'unit': unit_tests}
