/* An array in memory, in C order and this machine's byte order. */
#pragma once

#include "core/format.h"
#include "core/json.h"
#include "core/type.h"

typedef struct {
    GxType type;
    GxShape shape;
    GBytes *data;

    /* The rest is for an input that was read from a file. */
    guint serves_as;  /* 1 << GxType for each other type that it may be converted to */
    guint changed_by; /* the same for f32 and f64, where gx_array_find_change() finds an element */
    GBytes *lines;    /* a guint for each row of a table: its line in the file; or NULL */
    char *remarks;    /* sentences about what was left out or had to be guessed; or NULL */
} GxArray;

/* Takes a reference to `data`. */
GxArray *gx_array_new(GxType type, const GxShape *shape, GBytes *data);
/* The copy shares the elements. */
GxArray *gx_array_copy(const GxArray *array);
void gx_array_free(GxArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxArray, gx_array_free)

/* An element as Python would read it back: 0.1, or 1-2j. */
GxText gx_array_element_text(const GxArray *array, guint64 index);

typedef struct {
    guint64 index;
    double value; /* of a complex element, the part that was looked for */
} GxIndexedValue;

/* Finds the first element that is outside the range of a type, or is not whole for an integer type.
 * Returns whether there is one. */
gboolean gx_array_find_misfit(const GxArray *array, GxType type, GxIndexedValue *found);

/* The same for one that f32 or f64 would change. A whole number must stay exact. Any other counts
 * as unchanged if it prints with the same digits, as 0.1 does in f32. */
gboolean gx_array_find_change(const GxArray *array, GxType type, GxIndexedValue *found);

/* In messages, the type and shape travel as JSON and the elements as a blob. */
void gx_array_write(const GxArray *array, JsonObject *object);
GxArray *gx_array_read(JsonObject *object, GBytes *data, GError **error);
