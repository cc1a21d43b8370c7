inspect_sources = files(
  'examiner.c',
  'findings.c',
  'ledger.c',
  'lockstep.c',
  'races.c',
  'regions.c',
  'sampling.c',
  'symbols.c',
  'threads.c',
  'tracer.c',
)

inspect_dep = declare_dependency(
  link_with: static_library('inspect', inspect_sources,
    c_args: runner_args,
    dependencies: backend_dep.partial_dependency(kwargs: headers_only),
  ),
  dependencies: backend_dep,
)
