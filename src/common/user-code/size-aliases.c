#include "common/user-code/size-aliases.h"

/* These patterns match a name after it has been put in lower case and has lost its underscores and
 * any "num" or "nof" prefix. */
#define ROWS "(n?rows?|height|h)"
#define COLUMNS "(n?cols?|n?columns?|width|w)"
#define OF(matrices, extent) "[" matrices "]" extent "|" extent "[" matrices "]"

static const struct {
    const char *axis, *pattern;
    guint least_rank; /* the `n` of a vector is not the `n` of a matrix product */
} meanings[] = {
    {"rows", ROWS "|ny|sizey|dimy", 2},
    {"height", ROWS "|ny|sizey|dimy", 2},
    {"columns", COLUMNS "|nx|sizex|dimx", 2},
    {"width", COLUMNS "|nx|sizex|dimx", 2},
    {"depth", "d|layers|nz|sizez|dimz", 3},
    {"m", OF("ac", ROWS), 3},
    {"n", OF("bc", COLUMNS), 3},
    {"k", OF("a", COLUMNS) "|" OF("b", ROWS), 3},
};

const char *gx_size_alias_axis(const GxOperation *operation, const char *parameter)
{
    g_autofree char *lower = g_ascii_strdown(parameter, -1);
    g_autoptr(GString) name = g_string_new(lower);
    g_string_replace(name, "_", "", 0);
    for (gsize i = 0; i < G_N_ELEMENTS(meanings); i++) {
        g_autofree char *pattern = g_strdup_printf("^(num|nof)?(%s)$", meanings[i].pattern);
        for (const char *const *axis = operation->axes; *axis; axis++)
            if (g_str_equal(*axis, meanings[i].axis) &&
                gx_operation_rank(operation) >= meanings[i].least_rank &&
                g_regex_match_simple(pattern, name->str, 0, 0))
                return *axis;
    }
    return NULL;
}
