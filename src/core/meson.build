core_sources = files(
  'array.c',
  'brush.c',
  'channel.c',
  'curve.c',
  'device.c',
  'error.c',
  'expression-functions.c',
  'expression-parser.c',
  'expression-slope.c',
  'expression.c',
  'facts.c',
  'file.c',
  'format.c',
  'job.c',
  'json-print.c',
  'json.c',
  'launch.c',
  'live.c',
  'machine.c',
  'names.c',
  'operation.c',
  'plan-choices.c',
  'plan-files.c',
  'plan.c',
  'point.c',
  'preview-file.c',
  'preview.c',
  'report-file.c',
  'report.c',
  'resources.c',
  'result.c',
  'shape.c',
  'showcase.c',
  'sweep.c',
  'type.c',
)

foreach operation, types : operations
  core_sources += files('..' / 'ops' / operation / 'description.c')
endforeach

# Nothing refers to resources by name, so they are linked whole.
core_resources = static_library('core-resources', data_resources, kernel_resources,
  dependencies: gio,
)

core_dep = declare_dependency(
  link_with: static_library('core', core_sources,
    include_directories: includes,
    dependencies: [gio, json],
  ),
  link_whole: core_resources,
  include_directories: includes,
  dependencies: [gio, json, math],
)
