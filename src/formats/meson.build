formats_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

needs = declare_dependency(dependencies: [core_dep, pixbuf])
formats_dep = declare_dependency(
  link_with: static_library('formats', formats_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
