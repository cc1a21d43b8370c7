beside_tests = include_directories('..')
needs = [main_program, runner_program]

# CUB is a yardstick for the benchmark alone, and the only thing that nvcc ever builds.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if nvcc.found()
  needs += custom_target('cub',
    input: '../kernels/cub.cu',
    output: 'libgpu-explorer-cub.so',
    command: [nvcc, '-O3', '-arch=native', '-shared', '-Xcompiler', '-fPIC', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: false,
  )
endif

benchmark_env = test_env
benchmark_env.set('G_TEST_BUILDDIR', meson.current_build_dir())
figures = {'env': benchmark_env, 'depends': needs, 'verbose': true, 'timeout': 1800}

benchmark('figures',
  executable('gpu-explorer-benchmark', 'app.c', 'cpu.c', 'figures.c', 'gpu.c', 'main.c', 'measuring.c',
    'verdict.c',
    include_directories: beside_tests,
    dependencies: [support_dep, worker_dep],
  ),
  args: '--quiet',
  kwargs: figures,
)

if not has_window
  subdir_done()
endif
foreach name : ['window', 'busy']
  benchmark(name, find_program('../with-display'),
    args: [
      executable('gpu-explorer-@0@-benchmark'.format(name), 'figures.c', name + '.c',
        '../../src/worker/interval.c', '../../src/worker/measure.c',
        include_directories: beside_tests,
        dependencies: [window_layers, support_dep, openmp],
      ),
      '--quiet',
    ],
    kwargs: figures,
  )
endforeach

benchmark('soak', find_program('../with-display'),
  args: executable('gpu-explorer-soak', 'soak.c',
    include_directories: beside_tests,
    dependencies: [window_layers, support_dep],
  ),
  kwargs: figures,
)
