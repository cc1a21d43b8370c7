backend_sources = files(
  'compiler.c',
  'cpu.c',
  'cuda/cublas.c',
  'cuda/cuda.c',
  'cuda/devices.c',
  'cuda/driver.c',
  'cuda/nvml.c',
  'cuda/nvrtc.c',
  'cuda/timer.c',
  'emulator/compiler.c',
  'emulator/emulator.c',
  'emulator/fiber.c',
  'emulator/profiles.c',
  'emulator/scheduler.c',
  'gcc.c',
  'library.c',
  'module.c',
  'openblas.c',
  'pages.c',
)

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
