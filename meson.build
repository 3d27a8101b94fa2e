project('ib-ready', 'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.58',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'warning_level=2', 'b_pie=true',
                    'unity_size=16'],
)

add_project_arguments('-Wconversion', '-Wshadow', '-D_GLIBCXX_ASSERTIONS', language: 'cpp')

prefix = get_option('prefix')
pkgdatadir = get_option('datadir') / 'ib-ready'
paths = {'bindir': prefix / get_option('bindir'), 'pkgdatadir': prefix / pkgdatadir}

subdir('src')
subdir('units')
subdir('conf')
subdir('contrib')
subdir('man')
subdir('tests')
