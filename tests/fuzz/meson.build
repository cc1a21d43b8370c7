# Fuzz targets and property tests for the parsers. See docs/dev/fuzzing.md.

wrapped = []
foreach name : ['gx_gcc_compile', 'gx_client_request', 'gx_client_control', 'gx_client_cancel', 'gx_client_forget']
  wrapped += '-Wl,--wrap=' + name
endforeach

fuzz_targets = ['sizes', 'expression', 'npy', 'csv', 'cuda', 'rewriter', 'lesson', 'experiment', 'protocol']
fuzz_sources = ['draw-results.c', 'fuzz.c', 'mock-client.c', 'mock-gcc.c', 'mutate.c']
foreach name : fuzz_targets
  fuzz_sources += 'target-@0@.c'.format(name)
endforeach

fuzz_dep = declare_dependency(
  link_with: static_library('fuzz', fuzz_sources,
    dependencies: test_dep.partial_dependency(kwargs: headers_only),
  ),
  link_args: wrapped,
  dependencies: test_dep,
)

foreach name, sources : {
  'replay': [],
  'properties': [
    'properties-arrays.c', 'properties-cuda.c', 'properties-expression.c', 'properties-json.c',
    'properties-lesson.c', 'properties-rewriter.c', 'properties-sizes.c',
  ],
}
  program = executable('test-' + name, 'test-@0@.c'.format(name), sources, dependencies: fuzz_dep)
  tests += {'name': name, 'folder': 'fuzz', 'command': [program], 'needs': [program]}
endforeach

# These link only in the folder that build-aux/fuzz sets up.
foreach name : cc.get_id() == 'clang' ? fuzz_targets : []
  executable('fuzz-' + name, 'libfuzzer.c',
    c_args: '-DFUZZ_TARGET=fuzz_' + name,
    link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=g_intern_string,--wrap=g_intern_static_string'],
    dependencies: fuzz_dep,
    build_by_default: false,
  )
endforeach
