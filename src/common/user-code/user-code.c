#include "common/expression/expression.h"
#include "common/job/launch-config.h"
#include "common/user-code/operation-builder.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>
#include <math.h>

const char *gx_builder_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

/* Refuses an argument that is not among the signature's ports. */
static gboolean check_names(GxOperationBuilder *builder, GError **error)
{
    const GxSignature *signature = builder->job->signature;
    const char *params[GX_MAX_KERNEL_PARAMS + 1] = {NULL};
    for (guint i = 0; i < signature->params->len; i++)
        params[i] = g_array_index(signature->params, GxKernelParam, i).name;
    g_autofree const char **names = gx_job_keys(builder->job->args);
    for (const char **name = names; *name; name++) {
        builder->field = gx_text("arg.%s", *name);
        if (!params[0])
            return gx_refuse(error, _("“%s” takes no arguments."), signature->kernel);
        if (gx_strv_choose(params, *name, _("The kernel has no parameter “%s”. Choose from: %s."),
                           error) < 0)
            return FALSE;
    }
    return TRUE;
}

gboolean gx_builder_choose_output(GxOperationBuilder *builder, guint count, guint fallback,
                                  GError **error)
{
    g_autofree const char **names = gx_strv_of_rows(builder->arrays);
    const char *show = builder->job->show;
    builder->field = gx_text("show");
    int index =
        show ? gx_strv_choose(names, show, _("There is no array “%s”. Choose from: %s."), error)
             : (int)fallback;
    if (index < 0)
        return FALSE;
    GxArraySpec shown = builder->arrays[index];
    memmove(&builder->arrays[index], &builder->arrays[index + 1],
            (count - 1 - index) * sizeof shown);
    shown.is_output = TRUE;
    builder->arrays[count - 1] = shown;
    return TRUE;
}

gboolean gx_builder_take_host_launch(GxOperationBuilder *builder, gboolean gets_shared,
                                     GError **error)
{
    const GxSignature *signature = builder->job->signature;
    const GxHostLaunch *launch = &signature->launch;
    GxVariant *variant = builder->variants;
    if (launch->block.rank > 0 &&
        gx_launch_check_bounds(&launch->block, signature->max_threads, NULL))
        variant->host_block = launch->block;
    if (variant->shared_bytes || !signature->has_dynamic_shared)
        return TRUE;

    if (launch->shared_bytes > 0 || launch->shared_bytes_per_thread > 0)
        variant->shared_bytes =
            gx_builder_text("max(%" G_GINT64_FORMAT ", %" G_GINT64_FORMAT "*" GX_BLOCK_VARIABLE ")",
                            launch->shared_bytes, launch->shared_bytes_per_thread);
    builder->field = gx_text("shared");
    return variant->shared_bytes || gets_shared ||
           gx_refuse(error, _("The kernel has an extern __shared__ array, whose size is set by the "
                              "launch. Give the bytes per block, as in --shared '4*block' for one "
                              "float or int per thread."));
}

/* All of the job that a description depends on. */
static char *key_of(const GxJob *job, const char *name, const GxVariant *model)
{
    g_autoptr(GxJob) part = gx_job_new();
    gx_job_set(part, "operation", name);
    gx_job_set(part, "like", model ? model->name : NULL);
    gx_job_set(part, "set.body", g_str_equal(name, "formula") ? gx_formula_body(job) : NULL);
    if (g_str_equal(name, GX_STANDALONE_KERNEL))
        gx_job_set(part, "size",
                   gx_text("%u %s", gx_builder_rank(job), job->size ? "" : job->grid).text);
    gx_job_set(part, "block", model || job->size || !job->file ? NULL : job->block);
    for (const char *const *field = (const char *[]){"file", "shared", "show", NULL}; *field;
         field++)
        gx_job_set(part, *field, gx_job_get(job, *field));
    gx_job_copy_table(part->args, job->args);
    gx_job_copy_table(part->shapes, job->shapes);
    gx_job_set_signature(part, job->signature ? gx_signature_ref(job->signature) : NULL);
    g_autoptr(JsonObject) object = gx_job_to_json(part, NULL);
    return gx_json_print(object, FALSE);
}

static gboolean make(GxOperationBuilder *builder, const char *name, const GxOperation *operation,
                     GError **error)
{
    if (!operation && g_str_equal(name, "formula"))
        return gx_builder_formula(builder, error);
    builder->field = gx_text("kernel");
    if (!builder->job->signature)
        return gx_refuse(error, _("The kernel has not been read."));
    return check_names(builder, error) && (operation ? gx_builder_variant(builder, operation, error)
                                                     : gx_builder_kernel(builder, error));
}

/* With an operation, the builder is of one more variant. */
static const GxOperationBuilder *find_builder(const GxJob *job, const char *name,
                                              const GxOperation *operation, GxText *field,
                                              GError **error)
{
    static GHashTable *builders;
    static GMutex mutex;
    g_autofree char *key =
        key_of(job, name, operation ? gx_user_variant_model(job, operation, NULL) : NULL);
    g_mutex_lock(&mutex);
    if (!builders)
        builders = g_hash_table_new(g_str_hash, g_str_equal);
    GxOperationBuilder *builder = g_hash_table_lookup(builders, key);
    if (!builder) {
        builder = g_new0(GxOperationBuilder, 1);
        builder->job = job;
        if (make(builder, name, operation, error)) {
            g_hash_table_insert(builders, g_steal_pointer(&key), builder);
        } else {
            if (field)
                *field = builder->field;
            g_clear_pointer(&builder, g_free);
        }
    }
    g_mutex_unlock(&mutex);
    return builder;
}

const GxOperation *gx_user_code_operation(const GxJob *job, const char *name, GxText *field,
                                          GError **error)
{
    if (field)
        *field = gx_text("operation");
    if (!job || (g_strcmp0(name, "formula") != 0 &&
                 (!job->file || g_strcmp0(name, GX_STANDALONE_KERNEL) != 0)))
        return gx_operation_find(name, error);
    const GxOperationBuilder *builder = find_builder(job, name, NULL, field, error);
    return builder ? &builder->operation : NULL;
}

const GxVariant *gx_user_code_variant(const GxJob *job, const GxOperation *operation, GxText *field,
                                      GError **error)
{
    if (g_str_equal(operation->name, GX_STANDALONE_KERNEL))
        return operation->variants;
    if (field)
        *field = gx_text("like");
    const GxOperationBuilder *builder =
        gx_user_variant_model(job, operation, error)
            ? find_builder(job, operation->name, operation, field, error)
            : NULL;
    return builder ? builder->variants : NULL;
}

const char **gx_builder_numbers(const GxOperation *operation, const char *last)
{
    const char **names = g_new0(const char *, GX_MAX_ARGUMENTS + 2), **next = names;
    for (const GxArgument *argument = operation->arguments; argument->name; argument++)
        if (gx_argument_is_number(argument))
            *next++ = argument->name;
    *next = last;
    return names;
}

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
    GxType type = gx_point_array_type(point, array);
    type = gx_type_is_complex(type) ? point->type : type;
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

static gint64 most_shared_bytes(const GxDevice *device)
{
    return MAX(device->shared_bytes_per_block_optin, device->shared_bytes_per_block);
}

gboolean gx_user_launch_check_shared(const GxPoint *point, gsize static_bytes,
                                     const GxDevice *device, GError **error)
{
    return gx_launch_check_shared(static_bytes,
                                  (gsize)evaluate_at(point, point->variant->shared_bytes),
                                  most_shared_bytes(device), error);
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
           most = (double)most_shared_bytes(device);
    return (bytes >= 0 && bytes <= most && bytes == floor(bytes)) ||
           gx_refuse(
               error,
               _("A block may have from 0 to %s whole bytes of dynamic shared memory, not %s."),
               gx_format_count(most).text, gx_format_digits(bytes, 12).text);
}
