/* An array in memory, in C order and this machine's byte order. */
#pragma once

#include "common/json/json.h"
#include "common/util/element-type.h"
#include "common/util/format.h"

typedef struct {
    GxType type;
    GxShape shape;
    GBytes *data;

    /* The rest is for an input that was read from a file. */
    guint serves_as;  /* 1 << GxType for each other type that it may be converted to */
    guint changed_by; /* 1 << GxType for each of f32 and f64 that would round an element */
    GBytes *lines;    /* a guint for each row of a table: its line in the file; or NULL */
    char *remarks;    /* sentences about what was left out or had to be guessed; or NULL */
} GxArray;

/* Returns a new array, which adds a reference to `data`. */
GxArray *gx_array_new(GxType type, const GxShape *shape, GBytes *data);
/* Returns a copy that shares the elements with the original. */
GxArray *gx_array_copy(const GxArray *array);
void gx_array_free(GxArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxArray, gx_array_free)

/* Returns an element as text that Python would read back exactly, such as 0.1 or 1-2j. */
GxText gx_array_element_text(const GxArray *array, guint64 index);

typedef struct {
    guint64 index;
    double value; /* for a complex element, the part that failed the test */
} GxIndexedValue;

/* Finds the first element that is outside the range of `type`, or has a fraction if that is an
 * integer type. Returns whether there is one. */
gboolean gx_array_find_out_of_range(const GxArray *array, GxType type, GxIndexedValue *found);

/* Finds the first element that converting to `type`, f32 or f64, would change. Returns whether
 * there is one. A whole number must stay exact. Any other value counts as unchanged if it prints
 * with the same digits, as 0.1 does in f32. */
gboolean gx_array_find_rounded(const GxArray *array, GxType type, GxIndexedValue *found);

/* In a message, an array's type and shape are JSON members and its elements are a blob.
 * gx_array_read() adds a reference to `data`, and returns NULL if the size of that does not
 * match. */
void gx_array_write(const GxArray *array, JsonObject *object);
GxArray *gx_array_read(JsonObject *object, GBytes *data, GError **error);
