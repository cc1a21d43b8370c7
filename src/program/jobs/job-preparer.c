#include "program/jobs/job-preparer.h"

#include "common/cxx/diagnostic.h"

GxJobPreparer *gx_job_preparer_new(void (*compiled)(gpointer data), void (*loaded)(gpointer data),
                                   gpointer data)
{
    GxJobPreparer self = {.kernels = g_new0(char *, 1),
                          .inputs = gx_input_loader_new(loaded, data),
                          .compiled = compiled,
                          .data = data};
    return g_memdup2(&self, sizeof self);
}

void gx_job_preparer_expire(GxJobPreparer *self)
{
    g_clear_pointer(&self->key, g_free);
}

void gx_job_preparer_reset(GxJobPreparer *self)
{
    gx_job_preparer_expire(self);
    g_clear_pointer(&self->compilation, gx_compile_request_free);
    g_clear_pointer(&self->signature, gx_signature_unref);
    g_strfreev(self->kernels);
    self->kernels = g_new0(char *, 1);
}

void gx_job_preparer_free(GxJobPreparer *self)
{
    gx_job_preparer_reset(self);
    gx_input_loader_free(self->inputs);
    g_strfreev(self->kernels);
    g_free(self);
}

/* Returns a string that is equal for jobs which compile alike. */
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
    return gx_job_to_string(part);
}

static void on_compiled(GxCompileRequest *compilation, gpointer data)
{
    GxJobPreparer *self = data;
    if (compilation->kernels[0]) {
        g_strfreev(self->kernels);
        self->kernels = g_strdupv(compilation->kernels);
    }
    if (compilation->signature) {
        g_clear_pointer(&self->signature, gx_signature_unref);
        self->signature = gx_signature_ref(compilation->signature);
    }
    if (self->compiled)
        self->compiled(self->data);
}

static void compile(GxJobPreparer *self, GxClient *client, const GxJob *job, gboolean with_listing)
{
    g_autofree char *key = key_of(job);
    if (g_strcmp0(key, self->key) != 0 || (with_listing && !self->has_listing)) {
        g_free(self->key);
        g_clear_pointer(&self->compilation, gx_compile_request_free);
        self->key = g_steal_pointer(&key);
        self->has_listing = with_listing;
        self->compilation = gx_compile_request_start(client, job, with_listing, on_compiled, self);
    } else if (!with_listing && self->compilation->is_described && !self->compilation->is_done) {
        gx_compile_request_stop(self->compilation);
        self->has_listing = FALSE;
    }
}

static gboolean has_bad_code(const GxJobPreparer *self)
{
    return self->compilation &&
           (self->compilation->refusal || gx_diagnostics_first_error(self->compilation->messages));
}

GxPrepareState gx_job_preparer_update(GxJobPreparer *self, GxClient *client, GxJob *job,
                                      gboolean with_listing)
{
    if (client) {
        compile(self, client, job, with_listing);
        if (!self->compilation->is_described)
            return GX_PREPARE_COMPILING;
        if (has_bad_code(self))
            return GX_PREPARE_BAD_CODE;
        /* The signature tells which of the kernel's arguments are arrays, and so can be files. */
        if (job->file)
            gx_job_set_signature(job, self->signature ? gx_signature_ref(self->signature) : NULL);
    }
    gx_input_loader_attach_cached(self->inputs, job);
    if (gx_input_loader_get_error(self->inputs))
        return GX_PREPARE_BAD_INPUT;
    return gx_input_loader_is_reading(self->inputs) ? GX_PREPARE_READING : GX_PREPARE_READY;
}

GxPlan *gx_job_preparer_plan(const GxJobPreparer *self, const GxJob *job, const GxMachine *machine)
{
    if (has_bad_code(self))
        return NULL;
    GxPlan *plan = gx_plan_new(job, machine);
    gx_input_loader_explain(self->inputs, plan);
    return plan;
}

char *gx_job_preparer_dup_error(const GxJobPreparer *self)
{
    if (!has_bad_code(self))
        return NULL;
    const GxDiagnostic *error = gx_diagnostics_first_error(self->compilation->messages);
    return error ? gx_diagnostic_to_string(error) : g_strdup(self->compilation->refusal);
}

gboolean gx_job_preparer_is_described(const GxJobPreparer *self)
{
    return self->compilation && self->compilation->is_described;
}

gboolean gx_job_preparer_is_complete(const GxJobPreparer *self)
{
    return self->compilation && self->compilation->is_done && self->has_listing;
}
