mocks = []
foreach name, details : {
  'cuda': [['cuda-devices.c', 'cuda-context.c'], '1'],
  'nvidia-ml': ['cuda-devices.c', '1'],
  'nvrtc': ['nvrtc.c', '13'],
  # These are found only where a test has linked them under NVIDIA's names.
  'any-cublas': ['cublas.c', '1'],
  'stub': ['cuda-stub.c', '1'],
}
  mocks += shared_library(name, details[0], 'unsupported.c',
    soversion: details[1],
    dependencies: common_dep.partial_dependency(kwargs: headers_only),
  )
endforeach

# Tests depend on this. If they named the libraries themselves, Meson would put them on the loader's
# path, where they would hide a real driver.
mocks_built = custom_target('mocks', output: 'built', command: ['touch', '@OUTPUT@'], depends: mocks)
