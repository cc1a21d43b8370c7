#include "common/job/input-source.h"

#include "common/expression/expression.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

const char *const gx_input_variables[] = {"i", "n", NULL};

const char *gx_input_column(const char *source)
{
    /* Formats that cannot be read are listed too, so that the error is about a file and not about
     * an expression. */
    static const char *const kinds[] = {".csv", ".tsv", ".txt", ".npy", ".npz", ".xlsx",
                                        ".xls", ".ods", ".mat", ".h5",  NULL};
    for (const char *colon = strchr(source, ':'); colon; colon = strchr(colon + 1, ':')) {
        for (const char *const *kind = kinds; *kind; kind++) {
            gsize length = strlen(*kind);
            if ((gsize)(colon - source) > length &&
                g_ascii_strncasecmp(colon - length, *kind, length) == 0)
                return colon + 1;
        }
    }
    return NULL;
}

char *gx_input_path(const char *source)
{
    const char *column = gx_input_column(source);
    return g_strndup(source, column ? (gsize)(column - 1 - source) : strlen(source));
}

gboolean gx_input_is_file(const char *source)
{
    /* No valid expression ends in a dot and two letters. */
    return gx_input_column(source) ||
           g_regex_match_simple("\\.[A-Za-z]{2}[A-Za-z0-9]*$", source, G_REGEX_RAW, 0);
}

const char *gx_input_expression(const char *source)
{
    static const char *const keywords[][2] = {
        {"random", NULL}, {"zeros", "0"}, {"empty", "0"}, {"ones", "1"}, {"iota", "i"}};
    for (gsize i = 0; source && i < G_N_ELEMENTS(keywords); i++)
        if (g_str_equal(source, keywords[i][0]))
            return keywords[i][1];
    return source;
}

GArray *gx_input_parse_list(const char *source, GError **error)
{
    if (!g_str_has_suffix(source, "}"))
        return gx_refuse_null(error, _("A list of values ends with a brace, as in {1, 2, 1}."));
    g_autofree char *inside = g_strndup(source + 1, strlen(source) - 2);
    g_auto(GStrv) items = gx_strv_split(inside);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (char **item = items; *item; item++) {
        double value = 0;
        if (!gx_expression_constant(*item, &value, error))
            return NULL;
        g_array_append_val(values, value);
    }
    return g_steal_pointer(&values);
}

gboolean gx_input_validate(const char *source, GError **error)
{
    if (gx_input_is_list(source)) {
        g_autoptr(GArray) values = gx_input_parse_list(source, error);
        return values != NULL;
    }
    const char *text = gx_input_expression(source);
    g_autoptr(GxExpression) expression =
        text ? gx_expression_parse(text, gx_input_variables, error) : NULL;
    return expression || !text;
}
