#include "runner/doctor/smoke-test.h"

#include "common/util/error.h"
#include "runner/build/point-source.h"
#include "runner/run/attempt.h"

#include <glib/gi18n.h>

/* A compiler's log may go on for pages, so only its first lines are shown. */
#define MAX_LINES 4

static const GxSmokeTest simplest = {.operation = GX_EXAMPLE_KERNEL, .variant = GX_NAIVE_VARIANT};

static GxJob *new_job(const GxSmokeTest *test, const char *device)
{
    GxJob *job = gx_job_new();
    gx_job_set(job, "operation", gx_operation_example(test->operation)->name);
    gx_job_set(job, "variant", test->variant);
    gx_job_set(job, "type", test->type);
    gx_job_set(job, "device", g_str_equal(device, GX_CPU_ID) ? NULL : device);
    gx_job_set(job, "size", "64");
    gx_job_set(job, "budget", "0.01");
    gx_job_set(job, "timeout", "30");
    return job;
}

/* Returns the name and version of the library that ran, or "", which the caller frees. Returns NULL
 * unless the result is right; the error is GX_ERROR_UNAVAILABLE if the point was skipped. */
static char *run_test(GxDoctor *doctor, const GxSmokeTest *test, const char *device, GError **error)
{
    g_auto(GxRequest) request = {.pool = doctor->pool, .cancellable = doctor->cancellable};
    if (!gx_request_set_job(&request, new_job(test, device), error))
        return NULL;
    g_auto(GxAttempt) attempt = {0};
    gx_attempt_run(&attempt, &(GxRun){.request = &request}, gx_plan_point(request.plan, 0));
    gx_worker_pool_end_job(doctor->pool);
    if (g_cancellable_set_error_if_cancelled(doctor->cancellable, error))
        return NULL;

    const GxResult *result = attempt.result;
    if (gx_result_is_right(result))
        return g_strdup(result->library ? result->library : "");
    return gx_fail_null(
        error, result->status == GX_STATUS_SKIPPED ? GX_ERROR_UNAVAILABLE : GX_ERROR_FAILED, "%s",
        result->message);
}

void gx_doctor_fail(GxDoctorItem *item, const GError *error, const char *cost, char *command)
{
    gboolean is_missing = g_error_matches(error, GX_ERROR, GX_ERROR_UNAVAILABLE);
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", MAX_LINES + 1);
    if (g_strv_length(lines) > MAX_LINES)
        g_clear_pointer(&lines[MAX_LINES], g_free);

    g_free(item->found);
    item->found = is_missing ? g_strdup_printf(_("%s is not installed."), item->title)
                             : g_strjoinv("\n", lines);
    item->state = is_missing ? GX_DOCTOR_MISSING : GX_DOCTOR_BROKEN;
    item->command = command;
    if (cost)
        gx_doctor_item_note(item, cost);
    if (!command && is_missing)
        item->advice = g_strdup(_("Install it with this system’s package manager."));
}

void gx_smoke_test_device(GxDoctor *doctor, GxDoctorItem *item)
{
    g_autoptr(GError) error = NULL;
    g_free(run_test(doctor, &simplest, item->device, &error));
    if (!error) {
        g_strv_builder_add(doctor->ready, item->device);
        return;
    }
    item->state = GX_DOCTOR_BROKEN;
    gx_doctor_item_note(item, _("A small kernel was tried on it, and failed."));
    gx_doctor_item_note(item, error->message);
}

gboolean gx_smoke_test_library(GxDoctor *doctor, GxDoctorItem *item, const GxSmokeTest *test,
                               char *command)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *library = run_test(doctor, test, item->device, &error);
    g_clear_pointer(&item->version, g_free);
    if (!library) {
        GxText cost = gx_text(_("The variant “%s” of %s, and any other that calls it, cannot run."),
                              test->variant, gx_operation_example(test->operation)->name);
        gx_doctor_fail(item, error, cost.text, command);
        return FALSE;
    }
    /* Each library reports its name, and then its version. */
    item->version = g_strdup(library + strcspn(library, "0123456789"));
    g_free(command);
    return TRUE;
}

gboolean gx_smoke_test_compile(const GxCompiler *compiler, GCancellable *cancellable,
                               GError **error)
{
    const GxOperation *operation = gx_operation_example(simplest.operation);
    GxPoint point = {.operation = operation, .type = GX_TYPE_F32};
    point.variant = gx_operation_variant(operation, simplest.variant);
    g_autoptr(GxSource) source = gx_point_source_new(&point, NULL);
    g_autoptr(GxCompileResult) compiled = compiler->compile(compiler, source, cancellable, error);
    return compiled != NULL;
}
