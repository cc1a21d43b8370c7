#include "common/exec/exec-job.h"

#include "common/plan/plan-notes.h"
#include "common/plan/run-settings.h"
#include "common/util/error.h"
#include "common/util/for-each.h"

#include <glib/gi18n.h>

#define JOB(kind, member) GX_FIELD(GxExecJob, kind, member)
static const GxField fields[] = {JOB(STRING, device),   JOB(INT, gpus),        JOB(STRING, timeout),
                                 JOB(FLAG, no_inspect), JOB(FLAG, unconfined), {0}};

GxExecJob *gx_exec_job_new(void)
{
    GxExecJob *job = g_atomic_rc_box_new0(GxExecJob);
    job->sources = g_ptr_array_new_with_free_func((GDestroyNotify)gx_job_unref);
    job->gpus = 1;
    return job;
}

GxExecJob *gx_exec_job_ref(GxExecJob *job)
{
    return g_atomic_rc_box_acquire(job);
}

static void clear_job(gpointer data)
{
    GxExecJob *job = data;
    g_ptr_array_unref(job->sources);
    g_strfreev(job->arguments);
    g_free(job->folder);
    gx_fields_clear(fields, job);
}

void gx_exec_job_unref(GxExecJob *job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

gboolean gx_exec_job_check(const GxExecJob *job, double *timeout_s, GError **error)
{
    *timeout_s = 0;
    if (job->sources->len == 0)
        return gx_refuse(error, _("Name the program’s source files."));
    if (job->gpus < 1 || job->gpus > GX_EXEC_MAX_GPUS)
        return gx_refuse(error, _("The emulator can have from 1 to %d GPUs."), GX_EXEC_MAX_GPUS);

    g_autoptr(GPtrArray) notes = gx_plan_notes_new();
    *timeout_s = gx_run_settings_parse(&(GxJob){.timeout = job->timeout}, FALSE, notes).timeout_s;
    return notes->len == 0 || gx_refuse(error, "%s", ((GxPlanNote *)notes->pdata[0])->text);
}

char *gx_exec_job_program_name(const GxExecJob *job)
{
    const GxJob *first = job->sources->pdata[0];
    char *name = g_path_get_basename(first->file), *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return name;
}

char *gx_exec_escape(const char *bytes)
{
    return bytes ? g_uri_escape_string(bytes, " !\"#$&'()*+,/:;<=>?@[\\]^`{|}", TRUE) : NULL;
}

JsonObject *gx_exec_job_to_json(const GxExecJob *job)
{
    JsonObject *object = json_object_new();
    gx_fields_write(fields, job, object);
    g_autofree char *folder = gx_exec_escape(job->folder);
    gx_json_set_string(object, "folder", folder);
    JsonArray *sources = gx_json_add_array(object, "sources"),
              *arguments = gx_json_add_array(object, "arguments");
    GX_FOR_PTRS (const GxJob, source, job->sources)
        json_array_add_object_element(sources, gx_job_to_json(source, NULL));
    for (char **argument = job->arguments; argument && *argument; argument++) {
        g_autofree char *escaped = gx_exec_escape(*argument);
        json_array_add_string_element(arguments, escaped);
    }
    return object;
}

GxExecJob *gx_exec_job_from_json(JsonObject *object, GError **error)
{
    g_autoptr(GxExecJob) job = gx_exec_job_new();
    gx_fields_read(fields, job, object);
    job->gpus = gx_json_int(object, "gpus", 1);
    const char *folder = gx_json_string(object, "folder", NULL);
    job->folder = g_uri_unescape_string(folder, NULL);
    if (folder && !(job->folder && g_path_is_absolute(job->folder)))
        return gx_json_refuse_null(error, "folder");

    for (guint i = 0; i < gx_json_length(object, "sources"); i++) {
        GxJob *source = gx_job_from_json(gx_json_object_at(object, "sources", i), NULL, error);
        if (!source)
            return NULL;
        g_ptr_array_add(job->sources, source);
        if (!source->file || !g_hash_table_contains(source->code, source->file))
            return gx_json_refuse_null(error, "sources");
    }
    guint count = gx_json_length(object, "arguments");
    job->arguments = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        job->arguments[i] = g_uri_unescape_string(gx_json_string_at(object, "arguments", i), NULL);
        if (!job->arguments[i])
            return gx_json_refuse_null(error, "arguments");
    }
    return g_steal_pointer(&job);
}
