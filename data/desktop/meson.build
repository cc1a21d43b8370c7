# What a desktop, a shell and man need to know of the program.
datadir = get_option('datadir')

configure_file(input: 'gpu-explorer-runner.1.in',
  output: '@BASENAME@',
  configuration: {'VERSION': meson.project_version()},
  install_dir: get_option('mandir') / 'man1',
)

if not has_commands
  subdir_done()
endif

install_data('completion.bash',
  rename: 'gpu-explorer',
  install_dir: datadir / 'bash-completion' / 'completions',
)

desktop_files_built = []
if meson.can_run_host_binaries()
  desktop_files_built += custom_target('manual',
    input: 'gpu-explorer.1.in',
    output: '@BASENAME@',
    command: [find_program('write-manual'), main_program, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif

if not has_window
  subdir_done()
endif

# The whole path, as the prefix may not be on PATH. It is escaped twice: as an argument, and then
# as a key's value.
program = get_option('prefix') / get_option('bindir') / 'gpu-explorer'
if program.underscorify() != program.replace('/', '_').replace('-', '_').replace('.', '_')
  foreach special : ['\\', '"', '`', '$']
    program = program.replace(special, '\\' + special)
  endforeach
  program = '"@0@"'.format(program.replace('\\', '\\\\'))
endif
# GLib looks for the first word before it undoes %%.
if program.contains('%')
  program = 'env ' + program.replace('%', '%%')
endif

desktop_files_built += i18n.merge_file(
  input: configure_file(input: app_id + '.desktop.in',
    output: '@PLAINNAME@',
    configuration: {'PROGRAM': program},
  ),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../../po',
  install: true,
  install_dir: datadir / 'applications',
)

foreach kind, folder : {'metainfo': 'metainfo', 'mime': 'mime/packages'}
  desktop_files_built += i18n.merge_file(
    input: '@0@.@1@.xml.in'.format(app_id, kind),
    output: '@0@.@1@.xml'.format(app_id, kind),
    po_dir: '../../po',
    install: true,
    install_dir: datadir / folder,
  )
endforeach

foreach suffix, folder : {'.svg': 'scalable', '-symbolic.svg': 'symbolic'}
  install_data('../../ui/icons' / app_id + suffix,
    install_dir: datadir / 'icons' / 'hicolor' / folder / 'apps',
  )
endforeach

# Meson leaves these to the package manager under DESTDIR.
if meson.version().version_compare('>= 0.64')
  gnome.post_install(
    gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
    update_desktop_database: find_program('update-desktop-database', required: false).found(),
    update_mime_database: find_program('update-mime-database', required: false).found(),
  )
endif
