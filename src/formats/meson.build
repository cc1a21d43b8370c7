formats_sources = files(
  'array-file.c',
  'csv-check.c',
  'csv-layout.c',
  'csv-number.c',
  'csv-rows.c',
  'csv-table.c',
  'csv.c',
  'cuda-file.c',
  'image.c',
  'npy.c',
  'png-decode.c',
)

needs = declare_dependency(dependencies: [core_dep, pixbuf, png])
formats_dep = declare_dependency(
  link_with: static_library('formats', formats_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)
