/* Element types and kinds of host memory. */
#pragma once

#include <glib.h>

typedef enum {
    GX_TYPE_F32,
    GX_TYPE_F64,
} GxType;

typedef struct {
    const char *name;
    const char *c_name;
    gsize size;
    double roundoff; /* the largest relative error of one rounding */
    double smallest; /* the smallest normal number */
    double largest;
} GxTypeInfo;

/* Indexed by GxType; the last row has no name. */
extern const GxTypeInfo gx_types[];

gboolean gx_type_parse(const char *name, GxType *type, GError **error);

static inline double gx_type_load(GxType type, const void *data, guint64 index)
{
    return type == GX_TYPE_F32 ? ((const float *)data)[index] : ((const double *)data)[index];
}

static inline void gx_type_store(GxType type, void *data, guint64 index, double value)
{
    if (type == GX_TYPE_F32)
        ((float *)data)[index] = (float)value;
    else
        ((double *)data)[index] = value;
}

typedef enum {
    GX_MEMORY_PINNED,
    GX_MEMORY_PAGEABLE,
} GxMemory;

extern const char *const gx_memory_names[];

gboolean gx_memory_parse(const char *name, GxMemory *memory, GError **error);
