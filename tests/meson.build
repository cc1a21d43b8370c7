# Each folder of tests is a Meson suite of the same name. docs/dev/testing.md describes them.

subdir('support')
subdir('mocks')
subdir('locales')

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

# Tests share the cores, so a thread that spins while it waits only holds up another test.
shared_env = test_env
shared_env.set('OMP_WAIT_POLICY', 'passive')

test_defaults = {
  'env': shared_env,
  'depends': [main_program, runner_program, mocks_built, locales_built, translations, lesson_strings_program]
    + (has_window ? [schemas_built] : []),
  'protocol': 'tap',
  'timeout': 600,
}

# The test NAME in the suite SUITE is the program SUITE/test-NAME.c. The longest come first.
programs = {
  'window': not has_window ? [] : [
    'window-basics',
    'window-lessons',
    'window-saving',
    'window-kernel',
    'window-live',
    'window-inspect',
    'window-charts',
    'window-machines',
    'window-help',
  ],
  'integration': [
    'conformance',
    'inspect',
    'nvidia-compilers',
    'inspect-faults',
    'chart-views',
    'crash-recovery',
    'error-bounds',
    'doctor-cuda',
    'numerics',
    'export-safety',
    'cli',
    'translations',
    'saved-experiments',
    'timing-under-load',
    'doctor',
    'live-output',
    'memory-kinds',
  ],
  'user-code': [
    'mutants',
    'formulas-and-variants',
    'tutorials',
    'bad-kernels',
    'verdicts',
    'cuda-c',
    'launches',
    'sandbox',
  ],
  'remote': ['slurm', 'ssh'],
  'unit': [
    'output-checks',
    'chart',
    'emulator',
    'input-files',
    'lessons',
    'plan',
    'device-and-library-choice',
    'occupancy',
    'recordings',
    'timing-pitfalls',
    'npy-and-result-files',
    'numbers-and-expressions',
  ],
}

# These are also in the suite `quick`, which must stay well under a minute on two cores.
quick = [
  'chart', 'cli', 'completion', 'device-and-library-choice', 'emulator', 'input-files', 'lessons',
  'live-output', 'npy-and-result-files', 'numbers-and-expressions', 'occupancy', 'plan', 'recordings',
  'saved-experiments', 'setup-script', 'timing-pitfalls', 'tree', 'window-help',
]

# These mostly try the compilers and the translations, where a sanitizer has little to add.
is_sanitized = get_option('b_sanitize') != 'none'
unsanitized = ['mutants', 'nvidia-compilers', 'slurm', 'translations']

with_display = find_program('window/with-display')
foreach suite, names : programs
  foreach name : names
    if is_sanitized and name in unsanitized
      continue
    endif
    program = executable('test-' + name, suite / 'test-@0@.c'.format(name),
      dependencies: suite == 'window' ? window_test_dep : test_dep,
    )
    options = test_defaults + {'suite': name in quick ? [suite, 'quick'] : suite}
    if suite == 'window'
      test(name, with_display, args: program, kwargs: options)
    elif name == 'slurm'
      test(name, find_program('remote/with-slurm'), args: program, kwargs: options)
    else
      test(name, program, kwargs: options)
    endif
  endforeach
endforeach

test('compute-sanitizer', find_program('integration/test-compute-sanitizer.sh'),
  suite: 'integration',
  kwargs: test_defaults,
)

if not is_sanitized
  foreach name : ['tree', 'setup-script', 'completion']
    test(name, find_program('project/test-@0@.sh'.format(name)),
      suite: name in quick ? ['project', 'quick'] : 'project',
      kwargs: test_defaults,
    )
  endforeach
  if has_window
    test('install', find_program('project/test-install.sh'),
      suite: 'project',
      kwargs: test_defaults + {'depends': test_defaults['depends'] + desktop_files_built},
    )
  endif
endif

subdir('fuzz')
subdir('benchmark')
