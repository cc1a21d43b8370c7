data_resources = gnome.compile_resources('data-resources', 'data.gresource.xml', c_name: 'gx_data')
