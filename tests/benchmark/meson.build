needs = [main_program, runner_program, loader_program]

# CUB is only a baseline for the benchmark, and is the only thing that nvcc ever builds.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if nvcc.found()
  needs += custom_target('cub',
    input: '../data/kernels/cub.cu',
    output: 'libgpu-explorer-cub.so',
    command: [nvcc, '-O3', '-arch=native', '-shared', '-Xcompiler', '-fPIC', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: false,
  )
endif

benchmark_env = test_env
benchmark_env.set('G_TEST_BUILDDIR', meson.current_build_dir())
defaults = {'env': benchmark_env, 'depends': needs, 'verbose': true, 'timeout': 1800}

program = executable('gpu-explorer-benchmark', 'cpu-variants.c', 'estimate-latency.c', 'gpu-kernels.c',
  'helpers.c', 'main.c', 'timing-against-nsight.c', 'verdict-cost.c', 'whole-programs.c',
  'whole-run.c',
  dependencies: test_dep,
)
benchmark('figures', program, args: '--quiet', kwargs: defaults)
benchmark_programs = [program]

if has_window
  foreach name, source : {'window': 'window-latency.c', 'busy': 'timing-under-load.c'}
    program = executable('gpu-explorer-@0@-benchmark'.format(name), 'helpers.c', source,
      dependencies: window_test_dep,
    )
    benchmark(name, with_display, args: [program, '--quiet'], kwargs: defaults)
    benchmark_programs += program
  endforeach

  program = executable('gpu-explorer-soak', 'soak.c', dependencies: window_test_dep)
  benchmark('soak', with_display, args: program, kwargs: defaults)
  benchmark_programs += program
endif

# .ci/run builds these, without the part that needs nvcc, and does not run them.
alias_target('benchmarks', benchmark_programs)
