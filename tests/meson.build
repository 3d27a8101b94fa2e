# The tests of the real binary, the fabric and the VM are run by tools/test.
catch2 = dependency('catch2', required: get_option('tests'), include_type: 'system')
if catch2.found()
  subdir('unit')
  subdir('simulation')
endif
if get_option('fuzz')
  subdir('fuzz')
endif
