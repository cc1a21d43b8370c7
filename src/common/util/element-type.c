#include "common/util/element-type.h"

#include "common/util/strv.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

const GxTypeInfo gx_types[] = {
    {"f32", "float", sizeof(float), FLT_EPSILON / 2, FLT_MIN, FLT_MAX},
    {"f64", "double", sizeof(double), DBL_EPSILON / 2, DBL_MIN, DBL_MAX},
    {"i32", "int", sizeof(gint32), 0, 0, G_MAXINT32},
    {"u8", "unsigned char", 1, 0, 0, G_MAXUINT8, TRUE},
    {"c64", "float2", 2 * sizeof(float), FLT_EPSILON / 2, FLT_MIN, FLT_MAX},
    {"c128", "double2", 2 * sizeof(double), DBL_EPSILON / 2, DBL_MIN, DBL_MAX},
    {"i8", "signed char", 1, 0, 0, G_MAXINT8},
    {"i16", "short", 2, 0, 0, G_MAXINT16},
    {"u16", "unsigned short", 2, 0, 0, G_MAXUINT16, TRUE},
    {"u32", "unsigned", 4, 0, 0, G_MAXUINT32, TRUE},
    {"i64", "long long", 8, 0, 0, 0x1p63},
    {"u64", "unsigned long long", 8, 0, 0, 0x1p64, TRUE},
    {0},
};

const char *const gx_memory_names[] = {"pinned", "pageable", "mapped", "managed", NULL};

gboolean gx_type_parse(const char *name, GxType *type, GError **error)
{
    g_autofree const char **names = gx_strv_of_rows(gx_types);
    int index = gx_strv_choose(names, name, _("There is no type “%s”. Choose from: %s."), error);
    *type = MAX(index, 0);
    return index >= 0;
}

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

guint64 gx_type_load_bits(GxType type, const void *data, guint64 index)
{
    gsize size = gx_types[type].size, spare = 64 - 8 * size;
    guint64 bits = 0;
    memcpy(&bits, (const char *)data + index * size, size);
    return gx_types[type].is_unsigned ? bits : (guint64)((gint64)(bits << spare) >> spare);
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
           value >= (info->is_unsigned ? 0 : -info->largest - 1);
}

gboolean gx_memory_parse(const char *name, GxMemory *memory, GError **error)
{
    int index = gx_strv_choose(gx_memory_names, name,
                               _("There is no kind of memory “%s”. Choose from: %s."), error);
    *memory = MAX(index, 0);
    return index >= 0;
}
