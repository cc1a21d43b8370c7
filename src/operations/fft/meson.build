operation_sources += files('reference-transform.c')
