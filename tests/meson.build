support = static_library('support', 'support.c',
  dependencies: client_dep.partial_dependency(kwargs: headers_only),
)
support_dep = declare_dependency(link_with: support, dependencies: client_dep)

test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'GPU_EXPLORER_RUNNER': runner_program.full_path(),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
})

# Each test program, and the layers that it uses beside the client.
programs = {
  'conformance': [backend_dep],
  'kernels': [runner_dep],
  'recovery': [],
}

foreach name, layers : programs
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [support_dep, layers]),
    env: test_env,
    depends: [main_program, runner_program],
    protocol: 'tap',
    timeout: 600,
  )
endforeach

benchmark('figures',
  executable('gpu-explorer-benchmark', 'benchmark.c', dependencies: [support_dep, worker_dep, chart_dep]),
  env: test_env,
  depends: runner_program,
  protocol: 'tap',
  verbose: true,
  timeout: 600,
)
