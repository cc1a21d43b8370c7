operation_sources += files('row-check.c')
