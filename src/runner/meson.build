runner_sources = files(
  'acceptance.c',
  'briefing.c',
  'build.c',
  'cache.c',
  'cast.c',
  'compile.c',
  'doctor-cuda.c',
  'doctor.c',
  'file-broker.c',
  'forecast.c',
  'inspect.c',
  'live.c',
  'pool.c',
  'probe.c',
  'run-own.c',
  'run-verdict.c',
  'run.c',
  'server.c',
  'source.c',
  'trial.c',
  'worker-process.c',
)

needs = declare_dependency(dependencies: [frontend_dep, worker_dep])
runner_dep = declare_dependency(
  link_with: static_library('runner', runner_sources,
    c_args: runner_args,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
