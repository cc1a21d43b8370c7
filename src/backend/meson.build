backend_sources = files(run_command('sh', '-c', 'find . -name "*.c" ! -name main.c | sort', check: true).stdout().split())

needs = declare_dependency(dependencies: [core_dep, dl, openmp, have_fcontext ? fcontext : []])
backend_dep = declare_dependency(
  link_with: static_library('backend', backend_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  link_whole: static_library('backend-resources',
    gnome.compile_resources('backend-resources', 'backend.gresource.xml', c_name: 'gx_backend'),
    dependencies: gio,
  ),
  dependencies: needs,
)
