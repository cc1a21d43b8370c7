operation_sources = operation_support_sources + files('impl-lookup.c')
subdir('stencil-common')

# An operation that has more C files than the usual three adds them in a meson.build of its own.
fs = import('fs')
cpu_sources = {'F32': [], 'F64': [], 'I32': []}
foreach operation, types : operations
  operation_sources += files(operation / 'check-and-launch.c')
  if fs.exists(operation / 'meson.build')
    subdir(operation)
  endif
  foreach type : types
    cpu_sources += {type: cpu_sources[type] + files(operation / 'cpu.c')}
  endforeach
endforeach

# The CPU variants are built for each vector width, and chosen at run time by engine/host/cpu-info.c.
vector_flags = {'16': []}
if host_machine.cpu_family() == 'x86_64'
  vector_flags += {
    '32': ['-mavx2', '-mfma'],
    '64': ['-mavx512f', '-mavx512vl', '-mavx512dq', '-mfma', '-mprefer-vector-width=512'],
  }
  # A sanitized build runs only where it is built, so it needs only the width that is chosen there.
  if get_option('b_sanitize') != 'none'
    has_avx512 = cc.get_define('__AVX512VL__', args: '-march=native') != ''
    has_avx2 = cc.get_define('__AVX2__', args: '-march=native') != ''
    below_avx512 = has_avx2 ? '32' : '16'
    bytes = has_avx512 ? '64' : below_avx512
    vector_flags = {bytes: vector_flags[bytes]}
  endif
endif

below = engine_dep.partial_dependency(kwargs: headers_only)

# A baseline must get a fair fight in any build whose times can mean anything.
optimised = get_option('b_sanitize') == 'none' ? ['optimization=3'] : []

cpu_builds = []
foreach bytes, flags : vector_flags
  foreach type, real : {'F32': 'float', 'F64': 'double', 'I32': 'int'}
    cpu_builds += static_library('cpu-@0@-@1@'.format(type.to_lower(), bytes), cpu_sources[type],
      c_pch: glib_pch,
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

operations_dep = declare_dependency(
  link_with: static_library('operations', operation_sources,
    c_pch: glib_pch,
    c_args: runner_args,
    dependencies: below,
    override_options: optimised,
  ),
  link_whole: cpu_builds,
  dependencies: engine_dep,
)
