# Every file in these three folders is built into the programs.
data_resources = custom_target('data-resources',
  output: 'data-resources.c',
  depfile: 'data-resources.d',
  command: [embed_folders, resource_prefix, meson.current_source_dir(),
    'lessons', 'profiles', 'recordings',
  ],
)
