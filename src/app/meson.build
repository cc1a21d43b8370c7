app_sources = files(
  'application.c',
  'chart-view.c',
  'compat.c',
  'control-row.c',
  'controls.c',
  'device-page.c',
  'experiment-page.c',
  'exporter.c',
  'input-files.c',
  'launch-preview.c',
  'output-pane.c',
  'playback-figure.c',
  'playback.c',
  'readings.c',
  'result-table.c',
  'results-view.c',
  'tile.c',
  'transport.c',
  'values-table.c',
  'variant-chooser.c',
  'widgets.c',
  'window.c',
)

needs = declare_dependency(dependencies: [chart_dep, client_dep, formats_dep, toolkit])
app_dep = declare_dependency(
  link_with: static_library('app', app_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  link_whole: static_library('ui-resources', ui_resources, dependencies: gio),
  dependencies: needs,
)
