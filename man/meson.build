# The other pages of the manual link to these sources, so they are installed even without scdoc.
with_reasons = custom_target('with-reasons', input: 'ib-ready.8.scd', output: 'ib-ready.8.scd',
                             command: [print_reasons, 'manual', '@INPUT@'], capture: true,
                             install: true, install_dir: docdir / 'man')
install_data('ib-ready-diag.8.scd', 'ib-ready.conf.5.scd', install_dir: docdir / 'man')

scdoc = find_program('scdoc', required: get_option('man'))
if scdoc.found()
  pages = {
    'ib-ready.8': with_reasons,
    'ib-ready-diag.8': 'ib-ready-diag.8.scd',
    'ib-ready.conf.5': 'ib-ready.conf.5.scd',
  }
  foreach page, source : pages
    custom_target(page,
      input: source,
      output: page,
      # scdoc reads standard input only, which Meson can feed only from 0.59 on.
      command: ['sh', '-c', '"$0" <"$1"', scdoc, '@INPUT@'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
    )
  endforeach
endif
