ops_sources = files(
  'automaton/host.c',
  'code.c',
  'copy/host.c',
  'derivative/host.c',
  'fft/host.c',
  'fft/reference.c',
  'formula/host.c',
  'hadamard/host.c',
  'heat/host.c',
  'histogram/host.c',
  'host.c',
  'image-filter/filter.c',
  'image-filter/host.c',
  'image-filter/landscape.c',
  'mandelbrot/host.c',
  'matmul/check.c',
  'matmul/host.c',
  'reduce/host.c',
  'scan/host.c',
  'script.c',
  'stencil-check.c',
  'stencil-reference.c',
  'stencil.c',
  'summation.c',
  'tally.c',
  'test-inputs.c',
  'transfer/host.c',
  'transpose/host.c',
  'vector-add/host.c',
  'wave/host.c',
)
cpu_sources = {'F32': [], 'F64': [], 'I32': []}
foreach operation, types : operations
  foreach type : types
    cpu_sources += {type: cpu_sources[type] + files(operation / 'cpu.c')}
  endforeach
endforeach

# The CPU variants are built for each vector width, and chosen at run time by backend/cpu.c.
vector_flags = {'16': []}
if host_machine.cpu_family() == 'x86_64'
  vector_flags += {
    '32': ['-mavx2', '-mfma'],
    '64': ['-mavx512f', '-mavx512vl', '-mavx512dq', '-mfma', '-mprefer-vector-width=512'],
  }
endif

below = backend_dep.partial_dependency(kwargs: headers_only)

# A baseline must get a fair fight in any build whose times can mean anything.
optimised = get_option('b_sanitize') == 'none' ? ['optimization=3'] : []

cpu_builds = []
foreach bytes, flags : vector_flags
  foreach type, real : {'F32': 'float', 'F64': 'double', 'I32': 'int'}
    cpu_builds += static_library('cpu-@0@-@1@'.format(type.to_lower(), bytes), cpu_sources[type],
      c_args: runner_args + flags + [
        '-ffp-contract=fast',
        '-fno-math-errno',
        '-fwrapv',
        '-Dreal=' + real,
        '-DGX_REAL_TYPE=GX_TYPE_' + type,
        '-DGX_VECTOR_BYTES=' + bytes,
      ],
      dependencies: below,
      override_options: optimised,
    )
  endforeach
endforeach

ops_dep = declare_dependency(
  link_with: static_library('ops', ops_sources,
    c_args: runner_args,
    dependencies: below,
    override_options: optimised,
  ),
  link_whole: cpu_builds,
  dependencies: backend_dep,
)
