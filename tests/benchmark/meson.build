needs = [main_program, runner_program]

# CUB is a yardstick for the benchmark alone, and the only thing that nvcc ever builds.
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
figures = {'env': benchmark_env, 'depends': needs, 'verbose': true, 'timeout': 1800}

benchmark('figures',
  executable('gpu-explorer-benchmark', 'cpu-variants.c', 'gpu-kernels.c', 'helpers.c', 'main.c',
    'timing-accuracy.c', 'verdict-cost.c', 'whole-run.c',
    dependencies: test_dep,
  ),
  args: '--quiet',
  kwargs: figures,
)

if not has_window
  subdir_done()
endif
foreach name, source : {'window': 'window-latency.c', 'busy': 'timing-under-load.c'}
  benchmark(name, with_display,
    args: [
      executable('gpu-explorer-@0@-benchmark'.format(name), 'helpers.c', source,
        dependencies: window_test_dep,
      ),
      '--quiet',
    ],
    kwargs: figures,
  )
endforeach

benchmark('soak', with_display,
  args: executable('gpu-explorer-soak', 'soak.c',
    dependencies: window_test_dep,
  ),
  kwargs: figures,
)
