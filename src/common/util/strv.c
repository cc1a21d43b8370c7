#include "common/util/strv.h"

#include "common/util/error.h"

int gx_strv_search(const char *const *first, gsize stride, const char *name)
{
    int index = 0;
    for (const char *const *row = first; *row; row += stride / sizeof *row, index++)
        if (g_strcmp0(*row, name) == 0)
            return index;
    return -1;
}

int gx_strv_find(const char *const *names, const char *name)
{
    return gx_strv_search(names, sizeof *names, name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void gx_strv_sort(const char **names)
{
    qsort(names, g_strv_length((char **)names), sizeof *names, compare_names);
}

char *gx_strv_join(const char *const *names)
{
    return g_strjoinv(", ", (char **)names);
}

GStrv gx_strv_split(const char *text)
{
    GPtrArray *items = g_ptr_array_new();
    int depth = 0;
    for (const char *start = text, *c = text;; c++) {
        depth += (*c == '(') - (*c == ')');
        if (*c == '\0' || (*c == ',' && depth <= 0)) {
            g_ptr_array_add(items, g_strstrip(g_strndup(start, c - start)));
            start = c + 1;
        }
        if (*c == '\0')
            break;
    }
    g_ptr_array_add(items, NULL);
    return (GStrv)g_ptr_array_free(items, FALSE);
}

int gx_strv_choose(const char *const *names, const char *name, const char *error_format,
                   GError **error)
{
    int index = gx_strv_find(names, name);
    if (index < 0) {
        g_autofree char *choices = gx_strv_join(names);
        g_set_error(error, GX_ERROR, GX_ERROR_INVALID, error_format, name ? name : "", choices);
    }
    return index;
}

const char **gx_strv_collect(const char *const *first, gsize stride)
{
    GPtrArray *names = g_ptr_array_new();
    for (const char *const *row = first; *row; row += stride / sizeof *row)
        g_ptr_array_add(names, (gpointer)*row);
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

void gx_strv_add_once(GPtrArray *names, char *name)
{
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_free(name);
    else
        g_ptr_array_add(names, name);
}
