/* An array in memory, in C order and this machine's byte order. */
#pragma once

#include "core/format.h"
#include "core/json.h"
#include "core/type.h"

typedef struct {
    GxType type;
    GxShape shape;
    GBytes *data;
    guint serves_as; /* 1 << GxType for each other type that it may be converted to, as an input */
} GxArray;

/* Takes a reference to `data`. */
GxArray *gx_array_new(GxType type, const GxShape *shape, GBytes *data);
void gx_array_free(GxArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxArray, gx_array_free)

/* An element as Python would read it back: 0.1, or 1-2j. */
GxText gx_array_element_text(const GxArray *array, guint64 index);

/* In messages, the type and shape travel as JSON and the elements as a blob. */
void gx_array_write(const GxArray *array, JsonObject *object);
GxArray *gx_array_read(JsonObject *object, GBytes *data, GError **error);
