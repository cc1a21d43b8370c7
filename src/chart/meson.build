chart_sources = files(
  'axis.c',
  'canvas.c',
  'caption.c',
  'columns.c',
  'export.c',
  'figure.c',
  'hierarchy.c',
  'plot.c',
  'series.c',
  'summary.c',
  'view-bars.c',
  'view-output.c',
  'view-time.c',
  'views.c',
)

needs = declare_dependency(dependencies: [core_dep, drawing])
chart_dep = declare_dependency(
  link_with: static_library('chart', chart_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
