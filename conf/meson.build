# Meson installs the file only as an example, so that it cannot overwrite a site's settings.
# The packages also copy it to /etc.
install_data('ib-ready.conf', install_dir: pkgdatadir)
