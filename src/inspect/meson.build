inspect_sources = files(
  'examiner.c',
  'findings.c',
  'journal.c',
  'ledger.c',
  'lockstep.c',
  'overruns.c',
  'races.c',
  'regions.c',
  'sampling.c',
  'sparse.c',
  'symbols.c',
  'threads.c',
  'tracer.c',
  'undefined.c',
  'variables.c',
)

inspect_dep = declare_dependency(
  link_with: static_library('inspect', inspect_sources,
    c_args: runner_args,
    dependencies: backend_dep.partial_dependency(kwargs: headers_only),
  ),
  dependencies: backend_dep,
)
