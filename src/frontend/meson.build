frontend_sources = files(
  'extract.c',
  'flatten.c',
  'grid-stride.c',
  'host-launch.c',
  'layout.c',
  'listing.c',
  'outline.c',
  'provisions.c',
  'rules.c',
  'toolkit.c',
  'unit.c',
)

frontend_dep = declare_dependency(
  link_with: static_library('frontend', frontend_sources,
    c_args: runner_args,
    dependencies: backend_dep.partial_dependency(kwargs: headers_only),
  ),
  link_whole: static_library('frontend-resources',
    gnome.compile_resources('frontend-resources', 'frontend.gresource.xml', c_name: 'gx_frontend'),
    c_args: runner_args,
    include_directories: includes,
    dependencies: gio,
  ),
  dependencies: backend_dep,
)
