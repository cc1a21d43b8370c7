cli_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

needs = declare_dependency(dependencies: [chart_dep, client_dep, formats_dep])
cli_dep = declare_dependency(
  link_with: static_library('cli', cli_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
