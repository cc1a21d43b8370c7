/* The types of GIMPLE's values. The listing shows a typedef's name, and not the type that it stands
 * for, so some types are inferred from how the values are used. */
#pragma once

#include "engine/counter/code/gimple.h"

/* Returns the type with this name, such as "const long unsigned int". */
GxScalarType gx_gimple_type_named(const char *name);

/* Reads a declaration such as "float sum[4][4]", and returns the name in it; or NULL if the text is
 * no declaration. The text is changed. */
const char *gx_gimple_read_declaration(char *text, GxGimpleValue *value);

/* Gives a type to as many as possible of the values that have none. */
void gx_gimple_infer_types(GxGimple *gimple);
