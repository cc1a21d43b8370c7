#include "runner/run/reference-output.h"

#include "common/util/error.h"
#include "runner/machine/local-machine.h"
#include "runner/protocol/point-message.h"

#include <glib/gi18n.h>

/* A reference may take this many of the job's budgets, or this long if that is more. */
#define MAX_BUDGETS 10
#define MIN_LIMIT_MS 3000

void gx_reference_output_clear(GxReferenceOutput *reference)
{
    g_clear_pointer(&reference->output, gx_message_free);
    g_clear_pointer(&reference->failure, gx_result_free);
}

gboolean gx_reference_output_is_needed(const GxJob *job, const GxPoint *point)
{
    return point->operation->has_no_reference && (job->compare || !job->file);
}

GxPoint gx_reference_output_point(const GxJob *job, GxPoint point)
{
    if (job->compare)
        return gx_local_on_emulator(point);
    GxPoint serial = {.operation = point.operation,
                      .variant = gx_operation_variant(point.operation, GX_SERIAL_VARIANT),
                      .device = g_intern_static_string(GX_CPU_ID),
                      .processor = GX_PROCESSOR_CPU,
                      .type = point.type,
                      .memory = GX_MEMORY_PAGEABLE,
                      .size = point.size};
    memcpy(serial.values, point.values, sizeof point.values);
    return serial;
}

/* Returns the worker's answer, and sets `worker` once there is one. A formula in f32 is also run in
 * f64, which shows how much of a difference is due to rounding. */
static GxMessage *ask_worker(const GxRequest *request, const GxPoint *point,
                             GxWorkerProcess **worker, GError **error)
{
    GxPoint precise = *point;
    precise.type = GX_TYPE_F64;
    gboolean is_narrower = gx_types[point->type].roundoff > gx_types[precise.type].roundoff;
    g_autoptr(GxMessage) question = gx_point_message_new(request, "reference", point, NULL, error);
    if (!question || (is_narrower && !request->job->compare &&
                      !gx_point_message_write(request, &precise, NULL,
                                              gx_json_add_object(question->body, "precise"),
                                              question->blobs, error)))
        return NULL;
    *worker = gx_request_get_worker(request, point->device, error);
    if (!*worker)
        return NULL;
    gx_worker_process_prepare(*worker, point);
    return gx_worker_process_ask(*worker, question, request->cancellable, error);
}

void gx_reference_output_update(GxReferenceOutput *reference, const GxRequest *request,
                                const GxPoint *point, GArray *failed_points)
{
    GxPoint next = gx_reference_output_point(request->job, *point), last = reference->point;
    if (last.operation && gx_point_compare(&last, &next) == 0)
        return;
    gboolean can_estimate =
        last.operation && gx_point_same_series(&last, &next) && !reference->failure;
    gx_reference_output_clear(reference);
    reference->point = next;
    reference->ms = can_estimate ? reference->ms * gx_point_work(&next) / gx_point_work(&last) : 0;
    if (!request->job->force &&
        reference->ms > MAX(MAX_BUDGETS * 1000 * request->plan->settings.budget_s, MIN_LIMIT_MS))
        return;

    g_autoptr(GError) error = NULL;
    GxWorkerProcess *worker = NULL;
    reference->output = ask_worker(request, &next, &worker, &error);
    if (reference->output) {
        reference->ms = gx_json_number(reference->output->body, "cost_ms");
        return;
    }
    if (request->job->compare)
        g_prefix_error(&error, "%s ",
                       _("There is nothing to compare with, as it fails on the emulator."));
    reference->failure = gx_result_new(&next);
    gx_result_set_error(reference->failure, error);
    if (worker)
        gx_worker_process_annotate(worker, reference->failure);
    if (g_error_matches(error, GX_ERROR, GX_ERROR_TIMEOUT))
        g_array_append_val(failed_points, next);
}

void gx_reference_output_attach(const GxReferenceOutput *reference, GxMessage *message)
{
    const GxMessage *output = reference->output;
    if (!output)
        return;
    json_object_set_member(message->body, "expected",
                           json_object_dup_member(output->body, "expected"));
    for (guint i = 0; i < output->blobs->len; i++)
        g_ptr_array_add(message->blobs, g_bytes_ref(output->blobs->pdata[i]));
}
