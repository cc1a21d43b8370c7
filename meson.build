project('gpu-explorer', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 0.61.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')
app_id = 'org.gpuexplorer.GpuExplorer'

add_project_arguments(
  '-D_GNU_SOURCE',
  # Anything newer than Debian 12's libraries is a warning here, on every system. The runner is held
  # to an older GLib by src/common/util/glib-compat.h.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wformat-security',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    # Callbacks take what they are given, and tables leave out what is zero.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

math = cc.find_library('m')
dl = cc.find_library('dl')
gio = dependency('gio-unix-2.0', version: '>= 2.68', include_type: 'system')
json = dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system')
openmp = dependency('openmp')
dw = dependency('libdw', include_type: 'system')
seccomp = dependency('libseccomp', include_type: 'system')

# The emulator switches between stacks with a few instructions of its own.
if host_machine.cpu_family() not in ['x86_64', 'aarch64']
  error('GPU Explorer runs only on x86-64 and 64-bit Arm processors.')
endif

gui = get_option('gui')
pixbuf = dependency('gdk-pixbuf-2.0', include_type: 'system', required: gui.enabled())
drawing = [dependency('pangocairo', include_type: 'system', required: gui.enabled()), pixbuf]
png = dependency('libpng', version: '>= 1.6', include_type: 'system', required: gui.enabled())
icu = dependency('icu-uc', include_type: 'system', required: gui.enabled())
newer_glib = dependency('glib-2.0', version: '>= 2.74', required: gui.enabled())
toolkit = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system', required: gui),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system', required: gui),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system', required: gui),
  dependency('md4c', version: '>= 0.4.8', include_type: 'system', required: gui),
]
has_commands = (
  newer_glib.found() and drawing[0].found() and pixbuf.found() and png.found() and icu.found()
)
has_window = has_commands
foreach library : toolkit
  has_window = has_window and library.found()
endforeach

resource_prefix = '/' + app_id.replace('.', '/')
embed_folders = [
  find_program('build-aux/embed-folders'),
  find_program('glib-compile-resources'),
  '@OUTPUT@',
  '@DEPFILE@',
]

subdir('kernels')
subdir('data')
if has_window
  subdir('data/settings')
  subdir('ui')
endif
subdir('src')
subdir('po')
subdir('data/desktop')
if has_commands
  manual_folder = get_option('datadir') / 'doc' / meson.project_name()
  install_data('NEWS', install_dir: manual_folder)
  install_subdir('docs/user', install_dir: manual_folder, strip_directory: true)
  if get_option('tests') and meson.version().version_compare('>= 0.62')
    subdir('tests')
  endif
endif

summary({'Runner': true, 'Commands': has_commands, 'Window': has_window}, bool_yn: true)
