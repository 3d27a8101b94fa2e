unitdir = get_option('unitdir') != '' ? get_option('unitdir') : prefix / 'lib/systemd/system'
unit_values = paths + {'sandbox': import('fs').read('sandbox.conf').strip()}

foreach unit : ['ib-ready.service', 'ib-ready-monitor.service']
  configure_file(input: unit + '.in', output: unit, configuration: unit_values, install_dir: unitdir)
endforeach
configure_file(input: 'slurmd-strict.conf.in', output: 'slurmd-strict.conf', configuration: paths,
               install_dir: pkgdatadir)
install_data('slurmd-wait.conf', install_dir: pkgdatadir)
install_data('ib-ready.catalog', install_dir: prefix / 'lib/systemd/catalog')
