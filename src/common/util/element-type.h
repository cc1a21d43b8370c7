/* The types of array elements, and the kinds of host memory. */
#pragma once

#include <glib.h>

/* The order means nothing: ask gx_types[] about a type. The numbers must stay as they are, because
 * the protocol sends sets of types as bit masks, so a new type takes the next free number. */
typedef enum {
    GX_TYPE_F32 = 0,
    GX_TYPE_F64 = 1,
    GX_TYPE_I32 = 2,
    GX_TYPE_U8 = 3,
    GX_TYPE_C64 = 4,  /* two f32: the real part, then the imaginary */
    GX_TYPE_C128 = 5, /* two f64 */
    GX_TYPE_I8 = 6,
    GX_TYPE_I16 = 7,
    GX_TYPE_U16 = 8,
    GX_TYPE_U32 = 9,
    GX_TYPE_I64 = 10,
    GX_TYPE_U64 = 11,
} GxType;

#define GX_N_TYPES 12

/* The values are NumPy's letters for the kinds. */
typedef enum {
    GX_KIND_FLOAT = 'f',
    GX_KIND_COMPLEX = 'c',
    GX_KIND_SIGNED = 'i',
    GX_KIND_UNSIGNED = 'u',
} GxTypeKind;

/* Which of a GPU's peak rates of floating-point arithmetic applies to a type. */
typedef enum {
    GX_PEAK_NONE,
    GX_PEAK_F32,
    GX_PEAK_F64,
    GX_N_PEAKS,
} GxPeak;

typedef struct {
    const char *name;
    const char *c_name; /* as CUDA spells it */
    GxTypeKind kind;
    GxType part; /* the type of each number in an element: itself, unless it is complex */
    gsize size;  /* of an element, in bytes */
    double (*load)(const void *data, guint64 index);        /* see gx_type_load() */
    void (*store)(void *data, guint64 index, double value); /* see gx_type_store() */
    double largest;
    double smallest; /* the smallest normal number; 0 for integers */
    double roundoff; /* the largest relative error of one rounding; 0 for integers */
    GxPeak peak;
} GxTypeInfo;

/* Indexed by GxType. The last row has no name. */
extern const GxTypeInfo gx_types[];

gboolean gx_type_parse(const char *name, GxType *type, GError **error);

/* Finds the type of this kind and size, and returns whether there is one. */
gboolean gx_type_find(GxTypeKind kind, gsize size, GxType *type);

static inline gboolean gx_type_is_integer(GxType type)
{
    return gx_types[type].kind == GX_KIND_SIGNED || gx_types[type].kind == GX_KIND_UNSIGNED;
}

static inline gboolean gx_type_is_complex(GxType type)
{
    return gx_types[type].kind == GX_KIND_COMPLEX;
}

/* For code that has only a float form and a double form: returns which of the two a type takes.
 * Any other type aborts the program, so that a new type cannot pass for one of them. */
static inline gboolean gx_type_is_double(GxType type)
{
    g_assert(type == GX_TYPE_F32 || type == GX_TYPE_F64);
    return type == GX_TYPE_F64;
}

/* Load and store an element of any integer type without rounding it to a double. A signed element
 * is sign-extended. */
guint64 gx_type_load_bits(GxType type, const void *data, guint64 index);
void gx_type_store_bits(GxType type, void *data, guint64 index, guint64 bits);

/* Returns whether an element can have this value. A floating-point type may round it. */
gboolean gx_type_holds(GxType type, double value);

/* Returns an element, or the real part of a complex one. Checks call this for every element, so the
 * most common types skip the call through the table. */
static inline double gx_type_load(GxType type, const void *data, guint64 index)
{
    if (type == GX_TYPE_F32)
        return ((const float *)data)[index];
    if (type == GX_TYPE_F64)
        return ((const double *)data)[index];
    return type == GX_TYPE_I32 ? ((const gint32 *)data)[index] : gx_types[type].load(data, index);
}

/* Returns 0 for a type that is not complex. */
static inline double gx_type_load_imaginary(GxType type, const void *data, guint64 index)
{
    return gx_type_is_complex(type) ? gx_type_load(gx_types[type].part, data, 2 * index + 1) : 0;
}

/* As in NumPy, an integer drops the fraction and wraps around. It stores 0 for a value that is not
 * finite. A complex element gets an imaginary part of 0. */
static inline void gx_type_store(GxType type, void *data, guint64 index, double value)
{
    if (type == GX_TYPE_F32)
        ((float *)data)[index] = (float)value;
    else if (type == GX_TYPE_F64)
        ((double *)data)[index] = value;
    else
        gx_types[type].store(data, index, value);
}

static inline void gx_type_store_complex(GxType type, void *data, guint64 index, double real_part,
                                         double imaginary_part)
{
    gx_type_store(gx_types[type].part, data, 2 * index, real_part);
    gx_type_store(gx_types[type].part, data, 2 * index + 1, imaginary_part);
}

typedef enum {
    GX_MEMORY_PINNED,
    GX_MEMORY_PAGEABLE,
    GX_MEMORY_MAPPED,  /* pinned, and read and written by kernels across the bus */
    GX_MEMORY_MANAGED, /* pages move to whichever processor touches them */
} GxMemory;

/* Indexed by GxMemory, and NULL-terminated. */
extern const char *const gx_memory_names[];

gboolean gx_memory_parse(const char *name, GxMemory *memory, GError **error);
