ui_resources = gnome.compile_resources('ui-resources', 'ui.gresource.xml', c_name: 'gx_ui')
