#include "common/util/element-type.h"

#include "common/util/strv.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

/* Returns the low 64 bits of the whole part, or 0 for a value that no 64-bit integer holds. */
static guint64 wrap(double value)
{
    if (value >= 0)
        return value < 0x1p64 ? (guint64)value : 0;
    return value >= -0x1p63 ? (guint64)(gint64)value : 0;
}

/* Defines load_NAME and store_NAME for elements of `count` numbers of the C type `Number`. */
#define DEFINE_ACCESSORS(name, Number, count, converted)                                           \
    static double load_##name(const void *data, guint64 index)                                     \
    {                                                                                              \
        return (double)((const Number *)data)[index * (count)];                                    \
    }                                                                                              \
    static void store_##name(void *data, guint64 index, double value)                              \
    {                                                                                              \
        Number element[count] = {(Number)(converted)};                                             \
        memcpy((char *)data + index * sizeof element, element, sizeof element);                    \
    }

DEFINE_ACCESSORS(f32, float, 1, value)
DEFINE_ACCESSORS(f64, double, 1, value)
DEFINE_ACCESSORS(c64, float, 2, value)
DEFINE_ACCESSORS(c128, double, 2, value)
DEFINE_ACCESSORS(i8, gint8, 1, wrap(value))
DEFINE_ACCESSORS(u8, guint8, 1, fabs(value) < 9e18 ? (gint64)value : 0)
DEFINE_ACCESSORS(i16, gint16, 1, wrap(value))
DEFINE_ACCESSORS(u16, guint16, 1, wrap(value))
DEFINE_ACCESSORS(i32, gint32, 1, fabs(value) < 9e18 ? (gint64)value : 0)
DEFINE_ACCESSORS(u32, guint32, 1, wrap(value))
DEFINE_ACCESSORS(i64, gint64, 1, wrap(value))
DEFINE_ACCESSORS(u64, guint64, 1, wrap(value))

/* The arguments are the members of GxTypeInfo, with the type first and without the accessors. */
#define ROW(type, name, c_name, kind, part, size, ...)                                             \
    [GX_TYPE_##type] = {#name, c_name,      GX_KIND_##kind, GX_TYPE_##part,                        \
                        size,  load_##name, store_##name,   __VA_ARGS__}

const GxTypeInfo gx_types[] = {
    ROW(F32, f32, "float", FLOAT, F32, 4, FLT_MAX, FLT_MIN, FLT_EPSILON / 2, GX_PEAK_F32),
    ROW(F64, f64, "double", FLOAT, F64, 8, DBL_MAX, DBL_MIN, DBL_EPSILON / 2, GX_PEAK_F64),
    ROW(I32, i32, "int", SIGNED, I32, 4, G_MAXINT32),
    ROW(U8, u8, "unsigned char", UNSIGNED, U8, 1, G_MAXUINT8),
    ROW(C64, c64, "float2", COMPLEX, F32, 8, FLT_MAX, FLT_MIN, FLT_EPSILON / 2, GX_PEAK_F32),
    ROW(C128, c128, "double2", COMPLEX, F64, 16, DBL_MAX, DBL_MIN, DBL_EPSILON / 2, GX_PEAK_F64),
    ROW(I8, i8, "signed char", SIGNED, I8, 1, G_MAXINT8),
    ROW(I16, i16, "short", SIGNED, I16, 2, G_MAXINT16),
    ROW(U16, u16, "unsigned short", UNSIGNED, U16, 2, G_MAXUINT16),
    ROW(U32, u32, "unsigned", UNSIGNED, U32, 4, G_MAXUINT32),
    ROW(I64, i64, "long long", SIGNED, I64, 8, 0x1p63),
    ROW(U64, u64, "unsigned long long", UNSIGNED, U64, 8, 0x1p64),
    [GX_N_TYPES] = {0},
};

const char *const gx_memory_names[] = {"pinned", "pageable", "mapped", "managed", NULL};

gboolean gx_type_parse(const char *name, GxType *type, GError **error)
{
    g_autofree const char **names = gx_strv_of_rows(gx_types);
    int index = gx_strv_choose(names, name, _("There is no type “%s”. Choose from: %s."), error);
    *type = MAX(index, 0);
    return index >= 0;
}

gboolean gx_type_find(GxTypeKind kind, gsize size, GxType *type)
{
    for (GxType each = 0; each < GX_N_TYPES; each++) {
        if (gx_types[each].kind == kind && gx_types[each].size == size) {
            *type = each;
            return TRUE;
        }
    }
    return FALSE;
}

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

guint64 gx_type_load_bits(GxType type, const void *data, guint64 index)
{
    gsize size = gx_types[type].size, spare = 64 - 8 * size;
    guint64 bits = 0;
    memcpy(&bits, (const char *)data + index * size, size);
    return gx_types[type].kind == GX_KIND_SIGNED ? (guint64)((gint64)(bits << spare) >> spare)
                                                 : bits;
}

void gx_type_store_bits(GxType type, void *data, guint64 index, guint64 bits)
{
    memcpy((char *)data + index * gx_types[type].size, &bits, gx_types[type].size);
}

gboolean gx_type_holds(GxType type, double value)
{
    const GxTypeInfo *info = &gx_types[type];
    if (!gx_type_is_integer(type))
        return !isfinite(value) || fabs(value) <= info->largest;
    return value == floor(value) && value <= info->largest &&
           value >= (info->kind == GX_KIND_UNSIGNED ? 0 : -info->largest - 1);
}

gboolean gx_memory_parse(const char *name, GxMemory *memory, GError **error)
{
    int index = gx_strv_choose(gx_memory_names, name,
                               _("There is no kind of memory “%s”. Choose from: %s."), error);
    *memory = MAX(index, 0);
    return index >= 0;
}
