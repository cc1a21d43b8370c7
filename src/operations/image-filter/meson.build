operation_sources += files('default-picture.c', 'filter-weights.c')
