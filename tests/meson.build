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

all_tests_need = [
  main_program, runner_program, loader_program, lesson_strings_program, gallery_picture_program,
  mocks_built,
]
all_tests_need += locales_built + translations + (has_window ? [schemas_built] : [])

# The test NAME in the suite SUITE is the program SUITE/test-NAME.c. The longest come first.
programs = {
  'window': not has_window ? [] : [
    'window-basics',
    'window-lessons',
    'window-saving',
    'window-kernel',
    'window-program',
    'window-live',
    'window-inspect',
    'window-charts',
    'window-controls',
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
    'estimates-in-runs',
    'live-output',
    'jobs',
    'memory-kinds',
    'calibration',
    'memory-levels',
  ],
  'unit': [
    'output-checks',
    'chart',
    'chart-drawing',
    'chart-estimates',
    'headline',
    'why',
    'counter',
    'descriptions',
    'emulator',
    'input-files',
    'lessons',
    'plan',
    'program-clock',
    'device-and-library-choice',
    'occupancy',
    'recordings',
    'request-types',
    'timeline',
    'timing-pitfalls',
    'variant-model',
    'npy-and-result-files',
    'numbers-and-expressions',
  ],
  'user-code': [
    'programs',
    'mutants',
    'formulas-and-variants',
    'tutorials',
    'bad-kernels',
    'verdicts',
    'cuda-c',
    'launches',
    'sandbox',
    'exec',
    'exec-launches',
  ],
  'remote': ['slurm', 'ssh'],
}

# These are also in the suite `quick`, which must stay well under a minute on two cores.
quick = [
  'chart', 'chart-drawing', 'chart-estimates',
  'cli', 'completion', 'descriptions', 'device-and-library-choice', 'docs', 'emulator',
  'input-files', 'inspect-faults', 'lessons', 'live-output', 'npy-and-result-files',
  'numbers-and-expressions', 'numerics', 'occupancy', 'plan', 'program-clock', 'properties', 'recordings', 'replay',
  'request-types', 'saved-experiments', 'setup-script', 'timing-pitfalls', 'tree', 'window-help',
]

# A sanitized build leaves these out. They mostly exercise compilers, scripts and translations.
# `inspect` and `output-checks` mostly trace kernels, which `inspect-faults`, `tutorials` and
# `error-bounds` do under the sanitizers too.
never_sanitized = [
  'completion', 'docs', 'estimate-accuracy', 'inspect', 'install', 'mutants', 'nvidia-compilers',
  'output-checks', 'programs', 'setup-script', 'slurm', 'translations', 'tree',
]

# .ci/run runs the suite `optimised` in an optimised build, and then all that a sanitized build has.
# So these run twice, as their results may depend on the optimiser or on the sanitizers' runtime.
optimised = never_sanitized + [
  'conformance', 'crash-recovery', 'error-bounds', 'numerics', 'sandbox', 'window-help',
]

is_sanitized = get_option('b_sanitize') != 'none'
with_display = find_program('window/with-display')

# Each entry has a test's name, its folder, its command, and what must be built for it.
tests = []
foreach folder, names : programs
  foreach name : names
    program = executable('test-' + name, folder / 'test-@0@.c'.format(name),
      c_args: name == 'conformance' ? '-DIS_SANITIZED=@0@'.format(is_sanitized.to_int()) : [],
      # See support/drawn-text.h.
      link_args: name in ['chart-views', 'chart-drawing', 'timeline'] ? '-Wl,--wrap=pango_cairo_show_layout' : [],
      dependencies: folder == 'window' ? window_test_dep : test_dep,
    )
    command = [program]
    if folder == 'window'
      command = [with_display, program]
    elif name == 'slurm'
      command = [find_program('remote/with-slurm'), program]
    endif
    tests += {'name': name, 'folder': folder, 'command': command, 'needs': [program]}
  endforeach
endforeach

foreach name, folder : {
  'compute-sanitizer': 'integration',
  'estimate-accuracy': 'integration',
  'completion': 'project',
  'docs': 'project',
  'install': 'project',
  'setup-script': 'project',
  'tree': 'project',
}
  if name != 'install' or has_window
    tests += {
      'name': name,
      'folder': folder,
      'command': [find_program(folder / 'test-@0@.sh'.format(name))],
      'needs': name == 'install' ? desktop_files_built : [],
    }
  endif
endforeach

subdir('fuzz')

suite_needs = {}
foreach each : tests
  name = each['name']
  if is_sanitized and name in never_sanitized
    continue
  endif
  suites = [each['folder']] + (name in quick ? ['quick'] : []) + (name in optimised ? ['optimised'] : [])
  test(name, each['command'][0],
    args: each['command'].get(1, []),
    suite: suites,
    depends: all_tests_need + each['needs'],
    env: shared_env,
    protocol: 'tap',
    timeout: 600,
  )
  foreach suite : suites
    suite_needs += {suite: suite_needs.get(suite, all_tests_need) + each['needs']}
  endforeach
endforeach

# `build-aux/test --suite NAME` builds only the target suite-NAME.
foreach suite, needs : suite_needs
  alias_target('suite-' + suite, needs)
endforeach

subdir('benchmark')
