unitdir = get_option('unitdir') != '' ? get_option('unitdir') : prefix / 'lib/systemd/system'
unit_values = paths + {'sandbox': run_command('cat', files('sandbox.conf'), check: true).stdout().strip()}

foreach unit : ['ib-ready', 'ib-ready-monitor', 'ib-ready-mounts', 'ib-ready-retry', 'ib-ready-slurm',
                'ib-ready-strict@', 'ib-ready-wait@']
  configure_file(input: unit + '.service.in', output: unit + '.service', configuration: unit_values, install_dir: unitdir)
endforeach
foreach script : ['hold', 'leftovers', 'mounts', 'retry']
  configure_file(input: script + '.in', output: script, configuration: paths, install_dir: paths['libexecdir'],
                 install_mode: 'rwxr-xr-x')
endforeach
install_data('slurmd-strict.conf', 'slurmd-wait.conf', 'storage.conf', install_dir: pkgdatadir)
custom_target('ib-ready.catalog', input: 'ib-ready.catalog.in', output: 'ib-ready.catalog',
              command: [print_reasons, 'catalog', '@INPUT@'], capture: true,
              install: true, install_dir: prefix / 'lib/systemd/catalog')

# Meson 0.56 has no install_emptydir(). Excluding every file of a folder installs the folder alone.
install_subdir('state', install_dir: '/var/lib/ib-ready', strip_directory: true, exclude_files: 'README')
