foreach script : ['slurm-health-check', 'slurm-prolog']
  configure_file(input: script + '.in', output: script, configuration: paths, install_dir: pkgdatadir,
                 install_mode: 'rwxr-xr-x')
endforeach

modules = paths['libexecdir'] / 'slurm'
foreach script : ['follow-monitor', 'refuse-job']
  configure_file(input: script + '.in', output: script, configuration: paths, install_dir: modules,
                 install_mode: 'rwxr-xr-x')
endforeach
configure_file(input: 'check.sh.in', output: 'check.sh', configuration: paths, install_dir: modules)
install_data('client.sh', 'drain.sh', 'log.sh', 'node.sh', 'site_check.sh', install_dir: modules)
