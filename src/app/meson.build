app_sources = files(
  'application.c',
)

needs = declare_dependency(dependencies: [chart_dep, client_dep, toolkit])
app_dep = declare_dependency(
  link_with: static_library('app', app_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
