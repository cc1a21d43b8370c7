/* Keeps the descriptions that have been made from users' code, so that equal jobs share one. */
#include "common/user-code/user-code.h"

#include "common/user-code/operation-builder.h"
#include "common/util/error.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>

/* Refuses an argument that is not among the kernel's parameters. */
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

/* Returns the parts of the job that a description depends on, as a string. */
static char *key_of(const GxJob *job, const char *name, const GxVariant *model)
{
    g_autoptr(GxJob) part = gx_job_new();
    gx_job_set(part, "operation", name);
    gx_job_set(part, "like", model ? model->name : NULL);
    gx_job_set(part, GX_FORMULA_FIELD,
               g_str_equal(name, GX_FORMULA_OPERATION) ? gx_formula_body(job) : NULL);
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
    return gx_job_to_string(part);
}

static gboolean make(GxOperationBuilder *builder, const char *name, const GxOperation *operation,
                     GError **error)
{
    if (!operation && g_str_equal(name, GX_FORMULA_OPERATION))
        return gx_builder_formula(builder, error);
    builder->field = gx_text("kernel");
    if (!builder->job->signature)
        return gx_refuse(error, _("The kernel has not been read."));
    return check_names(builder, error) && (operation ? gx_builder_variant(builder, operation, error)
                                                     : gx_builder_kernel(builder, error));
}

/* Returns the finished builder for the job, making it if need be, or NULL on error. If `operation`
 * is not NULL, it describes one more variant of that. */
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
    if (!job || (g_strcmp0(name, GX_FORMULA_OPERATION) != 0 &&
                 (!job->file || g_strcmp0(name, GX_STANDALONE_KERNEL) != 0)))
        return gx_operation_find(name, error);
    const GxOperationBuilder *builder = find_builder(job, name, NULL, field, error);
    return builder ? &builder->operation : NULL;
}

const GxVariant *gx_user_code_variant(const GxJob *job, const GxOperation *operation, GxText *field,
                                      GError **error)
{
    if (operation->origin == GX_ORIGIN_STANDALONE)
        return operation->variants;
    if (field)
        *field = gx_text("like");
    const GxOperationBuilder *builder =
        gx_user_variant_model(job, operation, error)
            ? find_builder(job, operation->name, operation, field, error)
            : NULL;
    return builder ? builder->variants : NULL;
}

gboolean gx_job_has_user_code(const GxJob *job)
{
    const char *body = gx_job_get(job, GX_FORMULA_FIELD);
    return job->file || g_hash_table_size(job->sources) > 0 || (body && !gx_formula_preset(body));
}

gboolean gx_job_runs_user_code(const GxJob *job, const GxPoint *point)
{
    return point->variant->is_user_code ||
           g_hash_table_contains(job->sources, point->variant->name);
}

gboolean gx_job_runs_user_kernel(const GxJob *job, const GxPoint *point)
{
    return point->variant->kind == GX_VARIANT_KERNEL && gx_job_runs_user_code(job, point) &&
           gx_job_has_user_code(job);
}
