#include "program/window/kernel/open-request.h"

#include "common/user-code/user-code.h"
#include "common/util/resources.h"
#include "program/files/cuda-file.h"

static void copy_table(JsonObject *typed, const char *prefix, GHashTable *table)
{
    g_autofree const char **names = gx_job_keys(table);
    for (const char **name = names; *name; name++)
        gx_json_set_string(typed, gx_text("%s.%s", prefix, *name).text,
                           g_hash_table_lookup(table, *name));
}

GxOpenRequest gx_open_request_for_variant(const GxOperation *operation, const char *variant,
                                          const GxJob *job)
{
    JsonObject *typed = json_object_new();
    if (!operation) {
        g_autoptr(GBytes) text =
            g_resources_lookup_data(GX_RESOURCE_PREFIX "kernel/first-kernel.cu", 0, NULL);
        return (GxOpenRequest){NULL, g_strdup("kernel.cu"), g_strdup(g_bytes_get_data(text, NULL)),
                               typed};
    }
    for (const char *const *field = (const char *[]){"size", "type", "block", "grid", NULL}; *field;
         field++)
        gx_json_set_string(typed, *field, gx_job_get(job, *field));
    /* A size that is filled in must be run however long it takes, so leave the default size out:
     * the automatic sizes suit the user's code better. */
    if (g_strcmp0(job->size, operation->default_size) == 0)
        json_object_set_null_member(typed, "size");
    copy_table(typed, "set", job->parameters);
    copy_table(typed, "input", job->inputs);
    if (operation->origin != GX_ORIGIN_BUILT_IN) {
        g_autoptr(GString) body = g_string_new(gx_formula_body(job));
        if (!strstr(body->str, "for"))
            g_string_replace(body, "; ", ";\n", 0);
        return (GxOpenRequest){NULL, g_strdup("my" GX_FORMULA_EXTENSION),
                               g_strconcat(body->str, "\n", NULL), typed};
    }

    gx_json_set_string(typed, "operation", operation->name);
    gx_json_set_string(typed, "like", variant);
    gx_json_set_string(typed, "variant", gx_text("cpu,%s", variant).text);
    return (GxOpenRequest){
        NULL, g_strdup_printf("my-%s.cu", variant),
        gx_operation_source(operation, gx_operation_variant(operation, variant)->source), typed};
}

GxOpenRequest gx_open_request_for_experiment(GxExperiment *saved)
{
    const GxJob *job = saved->job;
    JsonObject *typed = json_object_new();
    for (const char *const *field = (const char *[]){"kernel", "like", "variant", "size", "type",
                                                     "block", "grid", "shared", "show", "timeout",
                                                     "seed", "memory", "baseline", "budget", NULL};
         *field; field++)
        gx_json_set_string(typed, *field, gx_job_get(job, *field));
    if (job->file && !g_str_equal(job->operation, GX_STANDALONE_KERNEL))
        gx_json_set_string(typed, "operation", job->operation);
    copy_table(typed, "set", job->parameters);
    copy_table(typed, "input", job->inputs);
    copy_table(typed, "arg", job->args);
    g_autoptr(GString) macros = g_string_new(NULL);
    g_autofree const char **names = gx_job_keys(job->defines);
    for (const char **name = names; *name; name++)
        g_string_append_printf(macros, "%s%s=%s", name > names ? " " : "", *name,
                               (char *)g_hash_table_lookup(job->defines, *name));
    gx_json_set_string(typed, "define", macros->len > 0 ? macros->str : NULL);
    return (GxOpenRequest){.typed = typed, .saved = saved};
}

void gx_open_request_clear(GxOpenRequest *self)
{
    g_clear_pointer(&self->saved, gx_experiment_free);
    g_free(self->path);
    g_free(self->name);
    g_free(self->text);
    g_clear_pointer(&self->typed, json_object_unref);
    *self = (GxOpenRequest){0};
}
