/* Evaluates and checks the values that a launch of a user's kernel would pass. */
#include "common/expression/expression.h"
#include "common/job/launch-config.h"
#include "common/user-code/operation-builder.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

double gx_user_launch_evaluate(const GxOperation *operation, const char *formula,
                               const double *numbers, const GxShape *block)
{
    g_autofree const char **names = gx_builder_numbers(operation, GX_BLOCK_VARIABLE);
    double values[GX_MAX_ARGUMENTS + 1], *next = values;
    for (guint i = 0; operation->arguments[i].name; i++)
        if (gx_argument_is_number(&operation->arguments[i]))
            *next++ = numbers[i];
    *next = gx_shape_volume(block);
    g_autoptr(GxExpression) expression = gx_expression_parse(formula, names, NULL);
    return expression ? gx_expression_evaluate(expression, values) : NAN;
}

static gboolean check_pointer(const GxPoint *point, const GxKernelParam *param, const char *binding,
                              GError **error)
{
    int array = gx_operation_array(point->operation, binding);
    if (array < 0)
        return TRUE;
    GxType type = gx_types[gx_point_array_type(point, array)].part;
    if (param->type == type || (gx_type_is_integer(type) && gx_type_is_integer(param->type) &&
                                gx_types[type].size == gx_types[param->type].size))
        return TRUE;
    g_autofree char *declaration = gx_param_to_string(param);
    return gx_refuse(error, _("The kernel takes %s, but “%s” holds %s in this run."), declaration,
                     binding, gx_types[type].c_name);
}

static double evaluate_at(const GxPoint *point, const char *formula)
{
    const GxOperation *operation = point->operation;
    double numbers[GX_MAX_ARGUMENTS] = {0};
    for (guint i = 0; operation->arguments[i].name; i++)
        if (gx_argument_is_number(&operation->arguments[i]))
            numbers[i] = gx_point_argument(point, &operation->arguments[i]);
    return formula ? gx_user_launch_evaluate(operation, formula, numbers, &point->block) : 0;
}

gboolean gx_user_launch_check_shared(const GxPoint *point, gsize static_bytes,
                                     const GxDevice *device, GError **error)
{
    return gx_launch_check_shared(static_bytes,
                                  (gsize)evaluate_at(point, point->variant->shared_bytes),
                                  gx_device_max_shared_bytes(device), error);
}

gboolean gx_user_launch_check(const GxPoint *point, const GxSignature *signature,
                              const GxDevice *device, GxText *field, GError **error)
{
    const GxVariant *variant = point->variant;
    for (guint i = 0; variant->bindings && i < signature->params->len; i++) {
        const GxKernelParam *param = &g_array_index(signature->params, GxKernelParam, i);
        const char *binding = variant->bindings[i];
        *field = gx_text("arg.%s", param->name);
        if (gx_param_is_variable(param))
            continue;
        if (!binding)
            return gx_refuse(error,
                             _("The kernel’s parameters change with the type or the block."));
        if (param->kind == GX_PARAM_ARRAY && !check_pointer(point, param, binding, error))
            return FALSE;
        double value = param->kind == GX_PARAM_SCALAR ? evaluate_at(point, binding) : 0;
        if (!gx_type_holds(param->type, value))
            return gx_refuse(error, _("“%s” is %s, which cannot hold %s."), param->name,
                             param->declared, gx_format_digits(value, 12).text);
    }

    /* Bounds that may be written with BLOCK or TILE are known only once each block is compiled. */
    *field = gx_text("block");
    if (variant->block_rule == GX_BLOCK_ANY && !variant->macros[0].name &&
        !gx_launch_check_bounds(&point->block, signature->max_threads, error))
        return FALSE;

    *field = gx_text("shared");
    double bytes = evaluate_at(point, variant->shared_bytes),
           most = (double)gx_device_max_shared_bytes(device);
    return (bytes >= 0 && bytes <= most && bytes == floor(bytes)) ||
           gx_refuse(
               error,
               _("A block may have from 0 to %s whole bytes of dynamic shared memory, not %s."),
               gx_format_count(most).text, gx_format_digits(bytes, 12).text);
}
