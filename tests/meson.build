support_dep = declare_dependency(
  link_with: static_library('support', 'support.c', 'support-doctor.c', 'support-load.c', 'support-ssh.c',
    dependencies: client_dep.partial_dependency(kwargs: headers_only),
  ),
  dependencies: client_dep,
)
window_layers = []
if has_window
  x11 = dependency('gtk4-x11', include_type: 'system')
  support_window_dep = declare_dependency(
    link_with: static_library('support-window', 'support-window.c',
      dependencies: [app_dep.partial_dependency(kwargs: headers_only), x11],
    ),
    dependencies: x11,
  )
  window_layers = [support_window_dep, app_dep]
endif

test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'GPU_EXPLORER_RUNNER': runner_program.full_path(),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data/settings',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
})

subdir('stand-ins')
subdir('locales')

# Each test program, and the layers that it uses beside the client. The longest come first.
programs = {
  'conformance': [worker_dep],
  'window': window_layers,
  'window-lessons': window_layers,
  'window-saving': window_layers,
  'window-live': window_layers,
  'window-charts': window_layers,
  'window-kernel': window_layers,
  'window-inspect': window_layers,
  'window-machines': window_layers,
  'ssh': [experiment_dep],
  'inspect': [chart_dep, formats_dep],
  'inspect-faults': [formats_dep],
  'own-code': [],
  'tutorials': [],
  'verdicts': [],
  'launches': [frontend_dep],
  'cuda-c': [frontend_dep],
  'bad-kernels': [formats_dep, backend_dep],
  'exports': [experiment_dep],
  'confinement': [backend_dep],
  'occupancy': [runner_dep],
  'checks': [runner_dep],
  'bounds': [runner_dep],
  'chart': [chart_dep],
  'views': [chart_dep],
  'numerics': [formats_dep],
  'lessons': [lesson_dep],
  'experiments': [experiment_dep],
  'traps': [runner_dep, chart_dep],
  'busy': [worker_dep, chart_dep],
  'cli': [formats_dep],
  'recovery': [],
  'live': [],
  'kernels': [runner_dep],
  'memory': [runner_dep],
  'machine': [backend_dep],
  'doctor-cuda': [runner_dep],
  'doctor': [backend_dep],
  'plan': [runner_dep],
  'files': [experiment_dep],
  'recordings': [],
  'inputs': [formats_dep],
  'values': [worker_dep],
}

# These mostly try the compilers and the translations, where a sanitizer has little to add.
is_sanitized = get_option('b_sanitize') != 'none'
if not is_sanitized
  programs += {'toolkit': [runner_dep], 'languages': [lesson_dep], 'mutants': []}
endif

# Tests share the cores, so a thread that spins while it waits only holds up another test.
shared_env = test_env
shared_env.set('OMP_WAIT_POLICY', 'passive')

tap_test = {
  'env': shared_env,
  'depends': [main_program, runner_program, stand_ins_built, locales_built, translations, lesson_strings_program]
    + (has_window ? [schemas_built] : []),
  'protocol': 'tap',
  'timeout': 600,
}

foreach name, layers : programs
  if name.startswith('window') and not has_window
    continue
  endif
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [layers, support_dep])
  if name.startswith('window')
    test(name, find_program('with-display'), args: program, kwargs: tap_test)
  else
    test(name, program, kwargs: tap_test)
  endif
endforeach

# The portable fibers, which the program itself uses only where Boost.Context is missing.
test('kernels-ucontext',
  executable('test-kernels-ucontext', 'test-kernels.c', '../src/backend/emulator/fiber.c',
    '../src/backend/emulator/scheduler.c',
    c_args: '-DGX_FORCE_UCONTEXT',
    dependencies: [support_dep, runner_dep],
  ),
  kwargs: tap_test,
)

test('sanitizer', find_program('test-sanitizer.sh'), kwargs: tap_test)
if not is_sanitized
  test('slurm', find_program('with-slurm'),
    args: executable('test-slurm', 'test-slurm.c', dependencies: support_dep),
    kwargs: tap_test,
  )
  test('tree', find_program('test-tree.sh'), kwargs: tap_test)
  test('setup', find_program('test-setup.sh'), kwargs: tap_test)
endif

subdir('fuzz')
subdir('desktop')
subdir('benchmark')
