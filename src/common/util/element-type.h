/* Element types and kinds of host memory. */
#pragma once

#include <glib.h>

typedef enum {
    GX_TYPE_F32,
    GX_TYPE_F64,
    GX_TYPE_I32,
    /* Only arrays have the types from here on; no run is in one of them. */
    GX_TYPE_U8,
    GX_TYPE_C64,  /* two f32: the real part, then the imaginary */
    GX_TYPE_C128, /* two f64 */
    /* Only users' kernels have these. */
    GX_TYPE_I8,
    GX_TYPE_I16,
    GX_TYPE_U16,
    GX_TYPE_U32,
    GX_TYPE_I64,
    GX_TYPE_U64,
} GxType;

#define GX_N_RUN_TYPES GX_TYPE_U8

typedef struct {
    const char *name;
    const char *c_name;
    gsize size;
    double roundoff; /* the largest relative error of one rounding; 0 for integers */
    double smallest; /* the smallest normal number; 0 for integers */
    double largest;
    gboolean is_unsigned;
} GxTypeInfo;

/* Indexed by GxType; the last row has no name. */
extern const GxTypeInfo gx_types[];

gboolean gx_type_parse(const char *name, GxType *type, GError **error);

static inline gboolean gx_type_is_integer(GxType type)
{
    return type == GX_TYPE_I32 || type == GX_TYPE_U8 || type >= GX_TYPE_I8;
}

static inline gboolean gx_type_is_complex(GxType type)
{
    return type == GX_TYPE_C64 || type == GX_TYPE_C128;
}

/* An element of any integer type, exactly: a signed one is widened with its sign. */
guint64 gx_type_load_bits(GxType type, const void *data, guint64 index);
void gx_type_store_bits(GxType type, void *data, guint64 index, guint64 bits);

/* Whether an element can have this value. For a real type, rounding is no obstacle. */
gboolean gx_type_holds(GxType type, double value);

/* Of a complex element, the real part. */
static inline double gx_type_load(GxType type, const void *data, guint64 index)
{
    if (type == GX_TYPE_F32)
        return ((const float *)data)[index];
    if (type == GX_TYPE_F64)
        return ((const double *)data)[index];
    if (type == GX_TYPE_I32)
        return ((const gint32 *)data)[index];
    if (type == GX_TYPE_U8)
        return ((const guint8 *)data)[index];
    if (type == GX_TYPE_U64)
        return (double)((const guint64 *)data)[index];
    if (type >= GX_TYPE_I8)
        return (double)(gint64)gx_type_load_bits(type, data, index);
    return type == GX_TYPE_C64 ? ((const float *)data)[2 * index]
                               : ((const double *)data)[2 * index];
}

static inline double gx_type_load_imaginary(GxType type, const void *data, guint64 index)
{
    if (!gx_type_is_complex(type))
        return 0;
    return type == GX_TYPE_C64 ? ((const float *)data)[2 * index + 1]
                               : ((const double *)data)[2 * index + 1];
}

static inline void gx_type_store_complex(GxType type, void *data, guint64 index, double real_part,
                                         double imaginary_part)
{
    if (type == GX_TYPE_C64) {
        ((float *)data)[2 * index] = (float)real_part;
        ((float *)data)[2 * index + 1] = (float)imaginary_part;
    } else {
        ((double *)data)[2 * index] = real_part;
        ((double *)data)[2 * index + 1] = imaginary_part;
    }
}

/* As in NumPy, an integer drops the fraction and wraps around. What is not finite becomes 0. */
static inline void gx_type_store(GxType type, void *data, guint64 index, double value)
{
    if (type == GX_TYPE_F32)
        ((float *)data)[index] = (float)value;
    else if (type == GX_TYPE_F64)
        ((double *)data)[index] = value;
    else if (gx_type_is_complex(type))
        gx_type_store_complex(type, data, index, value, 0);
    else if (type == GX_TYPE_I32)
        ((gint32 *)data)[index] = value > -9e18 && value < 9e18 ? (gint32)(gint64)value : 0;
    else if (type == GX_TYPE_U8)
        ((guint8 *)data)[index] = value > -9e18 && value < 9e18 ? (guint8)(gint64)value : 0;
    else
        gx_type_store_bits(type, data, index,
                           value >= 0 && value < 0x1p64    ? (guint64)value
                           : value >= -0x1p63 && value < 0 ? (guint64)(gint64)value
                                                           : 0);
}

typedef enum {
    GX_MEMORY_PINNED,
    GX_MEMORY_PAGEABLE,
    GX_MEMORY_MAPPED,  /* pinned, and read and written by kernels across the bus */
    GX_MEMORY_MANAGED, /* pages move to whichever processor touches them */
} GxMemory;

extern const char *const gx_memory_names[];

gboolean gx_memory_parse(const char *name, GxMemory *memory, GError **error);
