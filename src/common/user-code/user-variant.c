/* A file as one more variant of a built-in operation. */
#include "common/expression/expression.h"
#include "common/job/launch-config.h"
#include "common/user-code/operation-builder.h"
#include "common/user-code/size-aliases.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

static gboolean starts_like(const char *text, const GxOperation *operation,
                            const GxVariant *variant)
{
    g_autofree char *source = gx_operation_source(operation, variant->source);
    return text && strncmp(text, source, strcspn(source, "\n") + 1) == 0;
}

/* The kernels of a fast transform's passes take numbers that say which pass it is. One that takes
 * only the length computes the whole transform, as the variant `direct` does. */
static const char *default_model(const GxJob *job, const GxOperation *operation)
{
    if (!job->signature || !gx_operation_variant(operation, "direct"))
        return "naive";
    guint numbers = 0;
    FOR_EACH_PARAM(param, job->signature)
    numbers += param->kind == GX_PARAM_SCALAR;
    return numbers == 1 ? "direct" : "naive";
}

const GxVariant *gx_user_variant_model(const GxJob *job, const GxOperation *operation,
                                       GError **error)
{
    if (!operation->entry || g_str_equal(operation->name, "formula"))
        return gx_refuse_null(error, _("A file cannot be a variant of %s."), operation->name);

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *name = job->like, *text = g_hash_table_lookup(job->code, job->file);
    for (const GxVariant *variant = operation->variants; variant->name; variant++) {
        if (variant->kind != GX_VARIANT_KERNEL)
            continue;
        g_ptr_array_add(names, (gpointer)variant->name);
        if (!name && starts_like(text, operation, variant))
            name = variant->name;
    }
    g_ptr_array_add(names, NULL);
    name = name ? name : default_model(job, operation);
    return gx_strv_choose((const char *const *)names->pdata, name,
                          _("There is no kernel variant “%s”. Choose from: %s."), error) < 0
               ? NULL
               : gx_operation_variant(operation, name);
}

/* The arrays or the numbers, of the kernel and of the operation. */
typedef struct {
    const GxKernelParam *params[GX_MAX_KERNEL_PARAMS];
    const char *names[GX_MAX_ARGUMENTS + 1];  /* of all its arguments of this kind */
    const char *needed[GX_MAX_ARGUMENTS + 1]; /* without those that it can do without */
    guint n_ports;
} Group;

static Group gather(const GxSignature *signature, const GxOperation *operation,
                    GxKernelParamKind kind)
{
    Group group = {0};
    FOR_EACH_PARAM(param, signature)
    {
        if (param->kind == kind)
            group.params[group.n_ports++] = param;
    }
    const char **name = group.names, **needed = group.needed;
    for (const GxArgument *argument = operation->arguments; argument->name; argument++) {
        if (gx_argument_is_number(argument) != (kind == GX_PARAM_SCALAR))
            continue;
        int array = gx_operation_array(operation, argument->name);
        *name++ = argument->name;
        if (kind == GX_PARAM_SCALAR || (array >= 0 && !operation->arrays[array].when))
            *needed++ = argument->name;
    }
    return group;
}

static const char *namesake(const Group *group, guint index)
{
    for (const char *const *name = group->names; *name; name++)
        if (g_ascii_strcasecmp(*name, group->params[index]->name) == 0)
            return *name;
    return NULL;
}

/* The one array that the kernel stores to is the output, wherever it stands. */
static const char *in_order(const Group *group, guint index)
{
    const char *const *names =
        g_strv_length((char **)group->names) == group->n_ports ? group->names : group->needed;
    if (g_strv_length((char **)names) != group->n_ports)
        return NULL;
    int output = gx_strv_find(names, "out");
    guint assigned = 0, count = 0;
    for (guint i = 0; i < group->n_ports; i++) {
        count += group->params[i]->is_assigned;
        assigned = group->params[i]->is_assigned ? i : assigned;
    }
    if (output < 0 || count != 1)
        return names[index];
    guint among_inputs = index - (index > assigned);
    return index == assigned ? "out" : names[among_inputs + (among_inputs >= (guint)output)];
}

/* By name if all have a namesake, and else by order. An output called c is not the third factor. */
static const char *guess(const Group *group, guint index)
{
    gboolean all_named = TRUE, lacks_output = gx_strv_find(group->names, "out") >= 0;
    for (guint i = 0; i < group->n_ports; i++) {
        all_named &= namesake(group, i) != NULL;
        lacks_output &= g_strcmp0(namesake(group, i), "out") != 0;
    }
    const char *name = all_named && !lacks_output ? NULL : in_order(group, index);
    return name ? name : namesake(group, index);
}

/* Whether the kernel has a single number for an operation whose numbers are all sizes, and several.
 */
static gboolean has_one_size(const Group *numbers, const GxOperation *operation)
{
    guint rank = gx_operation_rank(operation);
    return numbers->n_ports == 1 && rank > 1 && g_strv_length((char **)numbers->names) == rank &&
           gx_operation_parameter(operation, "dims") < 0;
}

/* As guess(), but a lone number is the size, and a size may go by a usual name, such as `nx`. The
 * numbers that have neither such a name nor a namesake then take the arguments that are left, in
 * order. */
static const char *guess_number(const Group *group, const GxOperation *operation, guint index)
{
    if (has_one_size(group, operation))
        return operation->axes[1];
    if (group->n_ports == 1 && gx_operation_rank(operation) == 1 && !namesake(group, 0))
        return gx_strv_find(group->names, operation->axes[0]) >= 0 ? operation->axes[0] : NULL;
    const char *meanings[GX_MAX_KERNEL_PARAMS + 1] = {0};
    guint n_usual = 0, n_unknown = 0;
    for (guint i = 0; i < group->n_ports; i++) {
        meanings[i] = namesake(group, i);
        if (!meanings[i] && (meanings[i] = gx_size_alias_axis(operation, group->params[i]->name)))
            n_usual++;
        n_unknown += !meanings[i];
    }
    if (n_usual == 0)
        return guess(group, index);
    if (meanings[index])
        return meanings[index];

    const char *left[GX_MAX_ARGUMENTS];
    guint n_left = 0, place = 0;
    for (const char *const *name = group->names; *name; name++) {
        gboolean is_taken = FALSE;
        for (guint i = 0; i < group->n_ports; i++)
            is_taken |= g_strcmp0(meanings[i], *name) == 0;
        if (!is_taken)
            left[n_left++] = *name;
    }
    for (guint i = 0; i < index; i++)
        place += !meanings[i];
    return n_left == n_unknown && place < n_left ? left[place] : NULL;
}

gboolean gx_user_variant_needs_squares(const GxJob *job, const GxOperation *operation)
{
    Group numbers = gather(job->signature, operation, GX_PARAM_SCALAR);
    return has_one_size(&numbers, operation);
}

static gboolean check_formula(const GxOperation *operation, const char *text, const char *extra,
                              GError **error)
{
    g_autofree const char **names = gx_builder_numbers(operation, extra);
    g_autoptr(GxExpression) expression = gx_expression_parse(text, names, error);
    return expression != NULL;
}

static gboolean bind_group(GxOperationBuilder *builder, const GxOperation *operation,
                           GxKernelParamKind kind, GError **error)
{
    const GxSignature *signature = builder->job->signature;
    Group group = gather(signature, operation, kind);
    for (guint i = 0; i < group.n_ports; i++) {
        const GxKernelParam *param = group.params[i];
        const char *given = g_hash_table_lookup(builder->job->args, param->name);
        const char *text = given                     ? given
                           : kind == GX_PARAM_SCALAR ? guess_number(&group, operation, i)
                                                     : guess(&group, i);
        builder->field = gx_text("arg.%s", param->name);
        if (!text) {
            g_autofree char *expected = gx_operation_signature(operation);
            return gx_refuse(error, _("Say which argument of %s this is. Its kernels are %s."),
                             operation->name, expected);
        }
        if (kind == GX_PARAM_SCALAR
                ? !check_formula(operation, text, NULL, error)
                : gx_strv_choose(group.names, text, _("There is no array “%s”. Choose from: %s."),
                                 error) < 0)
            return FALSE;
        builder->bindings[param - (GxKernelParam *)signature->params->data] = g_intern_string(text);
    }
    return TRUE;
}

/* In place of a thread for each element along one axis, a kernel may loop over the elements. */
static GxGridRule choose_grid_rule(const GxJob *job, const GxOperation *operation,
                                   const GxVariant *model)
{
    const GxSignature *signature = job->signature;
    if (model->grid_rule != GX_GRID_COVERS || model->per_thread[0] ||
        gx_operation_rank(operation) != 1)
        return model->grid_rule;
    if (signature->ignores_block_index &&
        (signature->launch.has_one_block || signature->is_launched_once))
        return GX_GRID_SINGLE;
    if (!signature->has_grid_stride)
        return GX_GRID_COVERS;
    return starts_like(g_hash_table_lookup(job->code, job->file), operation, model)
               ? GX_GRID_LOOPS
               : GX_GRID_REPEATS;
}

gboolean gx_builder_variant(GxOperationBuilder *builder, const GxOperation *operation,
                            GError **error)
{
    const GxJob *job = builder->job;
    const GxVariant *model = gx_user_variant_model(job, operation, NULL);
    GxVariant *variant = builder->variants;
    *variant = *model;
    variant->name = variant->source = g_intern_string(job->file);
    variant->is_user_code = TRUE;
    variant->like = model->name;
    variant->shared_bytes = g_intern_string(job->shared);
    if (job->signature->is_launched_once)
        variant->entries = NULL;
    if (!variant->entries)
        variant->grid_rule = choose_grid_rule(job, operation, model);
    if (model->block_rule == GX_BLOCK_ANY) {
        gint64 most = job->signature->max_threads;
        variant->block = gx_launch_shrink_block(model->block, most);
        for (gsize i = 0; i < G_N_ELEMENTS(model->block_by_rank); i++)
            variant->block_by_rank[i] = gx_launch_shrink_block(model->block_by_rank[i], most);
    }

    g_autofree const char **names = gx_job_keys(job->args);
    for (const char **name = names; *name; name++) {
        builder->field = gx_text("arg.%s", *name);
        if (variant->entries)
            return gx_refuse(error, _("The kernels of “%s” keep the parameters that they have."),
                             model->name);
        if (gx_param_is_variable(gx_signature_find_param(job->signature, *name)))
            return gx_refuse(error,
                             _("A variable can be filled only when the file runs by itself."));
    }
    builder->field = gx_text("shared");
    if (job->shared && !check_formula(operation, job->shared, GX_BLOCK_VARIABLE, error))
        return FALSE;
    g_autofree char *source = gx_operation_source(operation, model->source);
    if (!gx_builder_take_host_launch(builder, strstr(source, "extern __shared__") != NULL, error))
        return FALSE;
    if (variant->entries)
        return TRUE;

    variant->bindings = builder->bindings;
    return bind_group(builder, operation, GX_PARAM_ARRAY, error) &&
           bind_group(builder, operation, GX_PARAM_SCALAR, error);
}

const char *gx_user_variant_type(const GxJob *job, const GxOperation *operation,
                                 const GxVariant *variant)
{
    for (guint i = 0;
         variant->bindings && !job->signature->is_generic && i < job->signature->params->len; i++) {
        const GxKernelParam *param = &g_array_index(job->signature->params, GxKernelParam, i);
        int array = param->kind == GX_PARAM_ARRAY
                        ? gx_operation_array(operation, variant->bindings[i])
                        : -1;
        GxType type = param->type == GX_TYPE_U32 ? GX_TYPE_I32 : param->type;
        if (array >= 0 && operation->arrays[array].type.rule != GX_FIXED &&
            gx_operation_has_type(operation, type))
            return gx_types[type].name;
    }
    return NULL;
}
