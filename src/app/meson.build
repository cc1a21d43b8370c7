app_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

needs = declare_dependency(dependencies: [chart_dep, client_dep, formats_dep, toolkit])
app_dep = declare_dependency(
  link_with: static_library('app', app_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  link_whole: static_library('ui-resources', ui_resources, dependencies: gio),
  dependencies: needs,
)
