runner_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

needs = declare_dependency(dependencies: worker_dep)
runner_dep = declare_dependency(
  link_with: static_library('runner', runner_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
