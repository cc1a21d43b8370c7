config = configuration_data()
config.set_quoted('GX_VERSION', meson.project_version())
config.set_quoted('GX_APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set10('HAVE_WINDOW', has_window)
configure_file(output: 'config.h', configuration: config)

# The folders in operations/, in the order in which they are offered, and the types for which each one's
# cpu.c is compiled.
reals = ['F32', 'F64']
operations = {
  'vector-add': reals + 'I32',
  'hadamard': reals + 'I32',
  'copy': reals + 'I32',
  'transfer': [],
  'memory-levels': ['I32'],
  'matmul': reals,
  'transpose': reals + 'I32',
  'reduce': reals + 'I32',
  'scan': reals + 'I32',
  'histogram': ['I32'],
  'fft': reals,
  'image-filter': ['F32'],
  'derivative': [],
  'heat': reals,
  'wave': reals,
  'automaton': ['I32'],
  'mandelbrot': reals,
  'formula': [],
}

rows = []
foreach operation, types : operations
  rows += 'X(@0@)'.format(operation.underscorify())
endforeach
configure_file(output: 'operation-list.h',
  configuration: {'GX_FOR_EACH_OPERATION(X)': ' '.join(rows)},
)

includes = include_directories('.')

# A layer is compiled against the headers of those below it. Only programs link, or each archive
# would carry its own copy of what is linked whole.
headers_only = {'compile_args': true, 'includes': true}

# The runner is built on older systems than the window and the commands.
runner_args = ['-include', 'common/util/glib-compat.h']

# Reading GLib's and GTK's headers takes longer than compiling most files, so they are precompiled.
# ccache cannot cache what is compiled that way, and saves more.
glib_pch = []
gtk_pch = []
if cc.get_id() == 'gcc' and not cc.cmd_array()[0].endswith('ccache')
  glib_pch = meson.project_source_root() / 'build-aux/pch/glib-pch.h'
  gtk_pch = meson.project_source_root() / 'build-aux/pch/gtk-pch.h'
endif

# The test `tree` checks which of these folders may include which.
subdir('common')
subdir('engine')
subdir('operations')
subdir('worker')
subdir('cudart')
subdir('runner')

# A worker is this same program, started with another argument.
runner_program = executable('gpu-explorer-runner', 'runner/main.c',
  c_args: runner_args,
  dependencies: runner_dep,
  install: true,
)

# The loader is apart from the runner because it exports CUDA's names, which would hide those of
# NVIDIA's own libraries in a GPU's worker.
exports = meson.current_source_dir() / 'cudart/exports.map'
loader_program = executable('gpu-explorer-loader', 'cudart/loader-main.c', cudart_sources,
  c_pch: glib_pch,
  c_args: runner_args,
  dependencies: worker_dep,
  link_args: '-Wl,--dynamic-list=' + exports,
  link_depends: exports,
  install: true,
)

if has_commands
  subdir('program')
  main_program = executable('gpu-explorer', 'program/main.c',
    dependencies: has_window ? window_dep : program_dep,
    install: true,
  )
endif
