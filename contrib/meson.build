subdir('slurm')
configure_file(input: 'ib_ready.nhc.in', output: 'ib_ready.nhc', configuration: paths, install_dir: pkgdatadir)
install_data('ib-ready.rules.yml', install_dir: pkgdatadir)
install_data('ib-ready.bash', rename: 'ib-ready',
             install_dir: get_option('datadir') / 'bash-completion/completions')
