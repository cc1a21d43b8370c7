cudart_sources = files(
  'base/call-site.c',
  'base/findings.c',
  'base/session.c',
)

# The runner has these, and gives them to the compiler.
cudart_headers = custom_target('cudart-headers',
  output: 'cudart-headers.c',
  depfile: 'cudart-headers.d',
  command: [embed_folders, resource_prefix / 'cudart', meson.current_source_dir() / 'include', '.'],
)
