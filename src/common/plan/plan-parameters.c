#include "common/plan/plan-parameters.h"

#include "common/expression/expression.h"
#include "common/expression/sweep-parser.h"
#include "common/plan/plan-input-files.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

/* Returns what the inputs or the sizes imply for a parameter that was not given, or 0. */
static guint64 implied_value(const GxOperation *operation, const GxParameter *parameter,
                             const GxJob *job, const GArray *sizes)
{
    guint64 value = gx_plan_inputs_parameter(operation, job, parameter);
    for (guint i = 0; parameter->role == GX_ROLE_INPUT_COUNT && operation->arrays[i].name; i++)
        if (operation->arrays[i].when &&
            g_hash_table_contains(job->inputs, operation->arrays[i].name))
            value = i + 1;
    for (guint i = 0; parameter->role == GX_ROLE_DIMS && !value && sizes && i < sizes->len; i++)
        if (g_array_index(sizes, GxShape, i).rank > 1)
            value = g_array_index(sizes, GxShape, i).rank;
    return value;
}

static gboolean check_whole(const GxParameter *parameter, const GArray *numbers, GError **error)
{
    GX_FOR_ALL (const double, number, numbers)
        if (!gx_parameter_allows(parameter, *number))
            return gx_refuse(error, _("%s must be a whole number from %s to %s, not %s."),
                             parameter->name, gx_format_count(parameter->min).text,
                             gx_format_count(parameter->max).text,
                             gx_format_digits(*number, 12).text);
    return TRUE;
}

/* A NULL `text` stands for the value that the parameter's formula gives. */
static GArray *parse_values(const GxParameter *parameter, const char *text, GError **error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(GxValue));
    if (!text) {
        g_array_append_vals(values, &(GxValue){.derived = TRUE}, 1);
    } else if (parameter->kind == GX_PARAMETER_NUMBER) {
        g_autoptr(GArray) numbers = gx_parse_numbers(text, error);
        if (!numbers || !check_whole(parameter, numbers, error))
            return NULL;
        GX_FOR_ALL (const double, number, numbers)
            g_array_append_vals(values, &(GxValue){.number = *number}, 1);
    } else if (parameter->kind == GX_PARAMETER_CODE) {
        g_array_append_vals(values, &(GxValue){.text = g_intern_string(text)}, 1);
    } else if (parameter->kind == GX_PARAMETER_FUNCTION) {
        g_autoptr(GxExpression) function = gx_expression_parse(text, gx_function_variables, error);
        if (!function)
            return NULL;
        g_array_append_vals(values, &(GxValue){.text = g_intern_string(text)}, 1);
    } else {
        g_auto(GStrv) names = gx_strv_split(text);
        for (char **name = names; *name; name++) {
            if (gx_strv_choose(parameter->choices, *name,
                               _("“%s” is not a choice here. Choose from: %s."), error) < 0)
                return NULL;
            g_array_append_vals(values, &(GxValue){.text = g_intern_string(*name)}, 1);
        }
    }
    return g_steal_pointer(&values);
}

GArray *gx_plan_parameter_values(const GxOperation *operation, const GxParameter *parameter,
                                 const GxJob *job, const GArray *sizes, GError **error)
{
    const char *text = g_hash_table_lookup(job->parameters, parameter->name);
    guint64 implied = text ? 0 : implied_value(operation, parameter, job, sizes);
    if (implied)
        return parse_values(parameter, gx_text("%" G_GUINT64_FORMAT, implied).text, error);
    return parse_values(parameter, text ? text : parameter->default_text, error);
}
