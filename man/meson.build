scdoc = find_program('scdoc', required: get_option('man'))
if scdoc.found()
  foreach page, section : {'ib-ready': '8', 'ib-ready.conf': '5'}
    custom_target(page + '.' + section,
      input: page + '.' + section + '.scd',
      output: page + '.' + section,
      # scdoc reads standard input only, which Meson can feed only from 0.59 on.
      command: ['sh', '-c', '"$0" <"$1"', scdoc, '@INPUT@'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man' + section,
    )
  endforeach
endif
