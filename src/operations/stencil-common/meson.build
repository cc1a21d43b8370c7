operation_sources += files('stencil-check.c', 'stencil-reference.c', 'stencil.c')
