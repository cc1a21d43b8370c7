#include "common/job/job-input-paths.h"

#include "common/job/input-source.h"

char *gx_job_input_path(const GxJob *job, GHashTable *table, const char *name)
{
    const char *source = g_hash_table_lookup(table, name);
    /* The expression for a scalar argument may look like a path, as n/p.width does. */
    const GxKernelParam *param =
        table == job->args && job->signature ? gx_signature_find_param(job->signature, name) : NULL;
    if (!gx_input_is_file(source) || (param && param->kind == GX_PARAM_SCALAR))
        return NULL;
    return gx_input_path(source);
}

void gx_job_add_input_paths(const GxJob *job, GPtrArray *paths)
{
    GHashTable *tables[] = {job->inputs, job->args};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree const char **names = gx_job_keys(tables[i]);
        for (const char **name = names; *name; name++) {
            char *path = gx_job_input_path(job, tables[i], *name);
            if (path)
                g_ptr_array_add(paths, path);
        }
    }
}
