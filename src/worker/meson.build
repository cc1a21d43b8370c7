worker_sources = files(
  'arrays-guards.c',
  'arrays.c',
  'autopsy.c',
  'bench.c',
  'confine.c',
  'console.c',
  'gallery.c',
  'inputs.c',
  'inspect.c',
  'live.c',
  'look.c',
  'measure.c',
  'open-trap.c',
  'outbox.c',
  'reduce-lanes.c',
  'reduce.c',
  'stage.c',
  'stopwatch.c',
  'task.c',
  'verdict.c',
  'witness.c',
  'worker.c',
)

needs = declare_dependency(dependencies: [inspect_dep, ops_dep, seccomp])
worker_dep = declare_dependency(
  link_with: static_library('worker', worker_sources,
    c_args: runner_args,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
