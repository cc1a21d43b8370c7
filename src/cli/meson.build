cli_sources = files(
  'chart.c',
  'cli.c',
  'compile.c',
  'devices.c',
  'doctor.c',
  'extracts.c',
  'inspect-text.c',
  'inspect.c',
  'lesson.c',
  'list.c',
  'machines.c',
  'outputs.c',
  'picture.c',
  'results.c',
  'run.c',
  'setup.c',
  'slice.c',
  'terminal.c',
)

needs = declare_dependency(dependencies: lesson_dep)
cli_dep = declare_dependency(
  link_with: static_library('cli', cli_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
