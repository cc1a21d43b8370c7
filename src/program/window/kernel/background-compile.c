#include "program/window/kernel/background-compile.h"

GxBackgroundCompile *gx_background_compile_new(void (*changed)(gpointer data), gpointer data)
{
    return g_memdup2(&(GxBackgroundCompile){g_new0(char *, 1), .changed = changed, .data = data},
                     sizeof(GxBackgroundCompile));
}

void gx_background_compile_reset(GxBackgroundCompile *self)
{
    g_clear_pointer(&self->compilation, gx_compile_request_free);
    g_clear_pointer(&self->signature, gx_signature_unref);
    g_clear_pointer(&self->key, g_free);
    g_strfreev(self->kernels);
    self->kernels = g_new0(char *, 1);
}

void gx_background_compile_expire(GxBackgroundCompile *self)
{
    g_clear_pointer(&self->key, g_free);
}

void gx_background_compile_free(GxBackgroundCompile *self)
{
    gx_background_compile_reset(self);
    g_strfreev(self->kernels);
    g_free(self);
}

/* All of the job that the compilers see. */
static char *key_of(const GxJob *job)
{
    static const char *const fields[] = {"device", "operation", "file", "kernel",
                                         "like",   "type",      "block"};
    g_autoptr(GxJob) part = gx_job_new();
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        gx_job_set(part, fields[i], gx_job_get(job, fields[i]));
    gx_job_copy_table(part->code, job->code);
    gx_job_copy_table(part->refused, job->refused);
    gx_job_copy_table(part->defines, job->defines);
    gx_job_copy_table(part->parameters, job->parameters);
    g_autoptr(JsonObject) object = gx_job_to_json(part, NULL);
    return gx_json_print(object, FALSE);
}

static void on_compiled(GxCompileRequest *compilation, gpointer data)
{
    GxBackgroundCompile *self = data;
    if (compilation->kernels[0]) {
        g_strfreev(self->kernels);
        self->kernels = g_strdupv(compilation->kernels);
    }
    if (compilation->signature) {
        g_clear_pointer(&self->signature, gx_signature_unref);
        self->signature = gx_signature_ref(compilation->signature);
    }
    self->changed(self->data);
}

void gx_background_compile_follow(GxBackgroundCompile *self, GxClient *client, const GxJob *job,
                                  gboolean in_hurry)
{
    g_autofree char *key = key_of(job);
    gboolean is_same = g_strcmp0(key, self->key) == 0;
    if (is_same && in_hurry && self->compilation->is_described && !self->compilation->is_done) {
        gx_compile_request_stop(self->compilation);
        self->is_whole = FALSE;
    }
    if (is_same && (in_hurry || self->is_whole))
        return;
    g_free(self->key);
    g_clear_pointer(&self->compilation, gx_compile_request_free);
    self->key = g_steal_pointer(&key);
    self->is_whole = !in_hurry;
    self->compilation = gx_compile_request_start(client, job, self->is_whole, on_compiled, self);
}

gboolean gx_background_compile_is_described(const GxBackgroundCompile *self)
{
    return self->compilation && self->compilation->is_described;
}

gboolean gx_background_compile_is_complete(const GxBackgroundCompile *self)
{
    return self->compilation && self->compilation->is_done && self->is_whole;
}
