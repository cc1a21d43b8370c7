# Every file in an operation's folder is compiled in.
kernel_rows = []
foreach file : run_command('sh', '-c', 'ls */*', check: true).stdout().split()
  kernel_rows += '<file>@0@</file>'.format(file)
endforeach
kernel_resources = gnome.compile_resources('kernel-resources',
  configure_file(input: 'kernels.gresource.xml.in', output: 'kernels.gresource.xml',
    configuration: {'FILES': ''.join(kernel_rows)}),
  c_name: 'gx_kernels',
)
