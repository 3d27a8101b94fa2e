# An example only, so that installing over a site's settings cannot lose them. The RPM also puts it in /etc.
install_data('ib-ready.conf', install_dir: pkgdatadir)
