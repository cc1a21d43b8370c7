core_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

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
