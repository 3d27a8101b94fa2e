if get_option('fuzz')
  subdir('fuzz')
endif
if get_option('tests').disabled()
  subdir_done()
endif

# Meson hides the output of a test that passes. So each part that is left out is listed as a skipped test.
left_out = ['tests of the binary that need root (run tools/test)',
            'fabric, contrib, package and VM tests (run tools/test --all)']

build_and_run = find_program('build-and-run')
catch2 = dependency('catch2', required: get_option('tests'), include_type: 'system')
programs = {}
subdir('simulation')
if catch2.found()
  subdir('unit')
else
  left_out += 'unit tests (install Catch2)'
endif

foreach name, program : programs
  # One at a time, since two compiles must not share a build folder. The time limit includes the compile.
  test(name, build_and_run, args: [meson.project_build_root(), program.full_path()],
       is_parallel: false, timeout: 1800)
endforeach
test('binary', find_program('run-unprivileged'), args: ib_ready, is_parallel: false, timeout: 1800)
foreach part : left_out
  test('left out - ' + part, find_program('sh'), args: ['-c', 'exit 77'])
endforeach
