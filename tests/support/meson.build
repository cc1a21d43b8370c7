# What the tests link. The libraries are static, so a test gets only the parts that it calls.
layers = declare_dependency(dependencies: [program_dep, runner_dep], include_directories: '..')
test_dep = declare_dependency(
  link_with: static_library('support',
    'cpu-load.c', 'drawn-text.c', 'helpers.c', 'invented-runs.c', 'mock-computer.c', 'ssh-server.c',
    dependencies: layers.partial_dependency(kwargs: headers_only),
  ),
  dependencies: layers,
)

if has_window
  layers = declare_dependency(
    dependencies: [
      test_dep,
      window_dep,
      dependency('gtk4-x11', include_type: 'system'),
      dependency('gtk4-wayland', include_type: 'system'),
      dependency('wayland-client', include_type: 'system'),
    ],
  )
  window_test_dep = declare_dependency(
    link_with: static_library('window-driver', 'window-driver.c',
      dependencies: layers.partial_dependency(kwargs: headers_only),
    ),
    dependencies: layers,
  )
endif
