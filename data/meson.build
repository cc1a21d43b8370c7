# Every file in these folders is built into the programs.
data_resources = custom_target('data-resources',
  output: 'data-resources.c',
  depfile: 'data-resources.d',
  command: [embed_folders, resource_prefix, meson.current_source_dir(),
    'examples', 'lessons', 'profiles', 'recordings',
  ],
)

# Only the window needs these. build-aux/gallery-pictures makes them.
gallery_resources = custom_target('gallery-resources',
  output: 'gallery-resources.c',
  depfile: 'gallery-resources.d',
  command: [embed_folders, resource_prefix, meson.current_source_dir(), 'gallery'],
)
