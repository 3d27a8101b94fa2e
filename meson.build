project('ib-ready', 'cpp',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>=0.56',
  default_options: ['cpp_std=c++2a', 'buildtype=release', 'optimization=2', 'warning_level=2', 'b_pie=true',
                    'unity_size=57'],
)

add_project_arguments('-Wconversion', '-Wshadow', '-Wno-missing-field-initializers', '-D_GLIBCXX_ASSERTIONS', language: 'cpp')

prefix = get_option('prefix')
pkgdatadir = get_option('datadir') / 'ib-ready'
docdir = get_option('datadir') / 'doc/ib-ready'
paths = {'bindir': prefix / get_option('bindir'), 'libexecdir': prefix / get_option('libexecdir') / 'ib-ready',
         'pkgdatadir': prefix / pkgdatadir}

# Takes a format and a template, and prints the reasons in that format.
print_reasons = [find_program('python3', native: true), files('tools/reasons.py', 'src/model/reasons.ini')]

# The manual keeps the layout of the repository, so that its relative links work on a node. man/ adds its own sources.
install_data('CHANGELOG.md', 'CONTRIBUTING.md', 'COPYING', 'README.md', install_dir: docdir)
install_subdir('docs', install_dir: docdir)

subdir('src')
subdir('units')
subdir('conf')
subdir('contrib')
subdir('man')
subdir('tests')
