chart_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

needs = declare_dependency(dependencies: [core_dep, drawing])
chart_dep = declare_dependency(
  link_with: static_library('chart', chart_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
