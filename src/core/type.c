#include "core/type.h"

#include "core/names.h"

#include <float.h>
#include <glib/gi18n.h>

const GxTypeInfo gx_types[] = {
    {"f32", "float", sizeof(float), FLT_EPSILON / 2, FLT_MIN, FLT_MAX},
    {"f64", "double", sizeof(double), DBL_EPSILON / 2, DBL_MIN, DBL_MAX},
    {"i32", "int", sizeof(gint32), 0, 0, G_MAXINT32},
    {"u8", "unsigned char", 1, 0, 0, G_MAXUINT8},
    {"c64", "float2", 2 * sizeof(float), FLT_EPSILON / 2, FLT_MIN, FLT_MAX},
    {"c128", "double2", 2 * sizeof(double), DBL_EPSILON / 2, DBL_MIN, DBL_MAX},
    {0},
};

const char *const gx_memory_names[] = {"pinned", "pageable", "mapped", "managed", NULL};

gboolean gx_type_parse(const char *name, GxType *type, GError **error)
{
    g_autofree const char **names = gx_names_of(gx_types);
    int index = gx_names_choose(names, name, _("There is no type “%s”. Choose from: %s."), error);
    *type = MAX(index, 0);
    return index >= 0;
}

gboolean gx_memory_parse(const char *name, GxMemory *memory, GError **error)
{
    int index = gx_names_choose(gx_memory_names, name,
                                _("There is no kind of memory “%s”. Choose from: %s."), error);
    *memory = MAX(index, 0);
    return index >= 0;
}
