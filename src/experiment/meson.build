experiment_sources = files(
  'command.c',
  'experiment.c',
  'locations.c',
  'options.c',
  'overwrite.c',
  'places.c',
  'portable.c',
  'run-options.c',
)

needs = declare_dependency(dependencies: [chart_dep, client_dep, formats_dep])
experiment_dep = declare_dependency(
  link_with: static_library('experiment', experiment_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
