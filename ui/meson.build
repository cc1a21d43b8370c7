ui_rows = []
foreach file : run_command('sh', '-c', 'ls *.ui', check: true).stdout().split()
  ui_rows += '<file>@0@</file>'.format(file)
endforeach
ui_resources = gnome.compile_resources('ui-resources',
  configure_file(input: 'ui.gresource.xml.in', output: 'ui.gresource.xml',
    configuration: {'FILES': ''.join(ui_rows)}),
  c_name: 'gx_ui',
)
