# Every file in this folder is built into the programs.
kernel_resources = custom_target('kernel-resources',
  output: 'kernel-resources.c',
  depfile: 'kernel-resources.d',
  command: [embed_folders, resource_prefix / 'kernels', meson.current_source_dir(), '.'],
)
