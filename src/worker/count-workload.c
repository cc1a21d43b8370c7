#include "worker/count-workload.h"

#include "common/util/for-each.h"
#include "engine/counter/counter.h"
#include "worker/clock/timeout.h"
#include "worker/execute/console-capture.h"
#include "worker/execute/crash-handler.h"
#include "worker/execute/mapped-arrays.h"

static void report_crash(const char *fault, const GxSourceLine *place, gpointer runner)
{
    g_autoptr(GxMessage) message = gx_message_new("workload");
    gx_json_set_string(message->body, "error", fault);
    json_object_set_boolean_member(message->body, "backend_lost", TRUE);
    gx_channel_send(runner, message, NULL, NULL);
}

/* The first run only tells the counter which launches there are. */
static gboolean run_twice(const GxExecutor *executor, GxCounter *counter, GxChannel *runner,
                          GError **error)
{
    if (!gx_loaded_variant_run(executor->loaded, error))
        return FALSE;
    gx_counter_start(counter, gx_operation_role(executor->point->operation, GX_ROLE_STEPS) >= 0);
    gx_crash_handler_watch_with(report_crash, runner);
    gx_timeout_set(executor->point->variant->is_user_code ? GX_COUNT_TIMEOUT_S : 0);
    gboolean ran = gx_loaded_variant_run(executor->loaded, error);
    gx_timeout_set(0);
    gx_crash_handler_watch(NULL);
    return ran;
}

static gboolean write_workload(GxExecutor executor, GxChannel *runner, const GxMessage *request,
                               JsonObject *reply, GError **error)
{
    GxPoint point;
    g_autoptr(GxDevice) device = gx_device_from_json(gx_json_object(request->body, "device"));
    if (!gx_point_read(&point, gx_json_object(request->body, "point"), executor.job, error))
        return FALSE;
    GxCounter *counter = gx_counter_new();
    GxCompiledCode *code = gx_compiled_code_read(request->body, request->blobs);
    executor.backend = gx_counter_backend(counter);
    executor.point = &point;
    GxMappedArrays arrays = {.executor = &executor,
                             .memory = gx_counter_memory(counter),
                             .signature = code->signature,
                             .fills_on_demand = TRUE};

    gx_console_mute();
    gboolean ran = gx_executor_load(&executor, code, error) &&
                   gx_mapped_arrays_bind(&arrays, device, error) &&
                   run_twice(&executor, counter, runner, error);
    if (ran) {
        const GxWorkload *workload = gx_counter_workload(counter);
        GX_FOR_PTRS (GxLaunchCounts, launch, workload->launches)
            gx_compiled_code_restore_name(code, &launch->kernel);
        gx_workload_write(workload, reply);
    }
    gx_executor_clear(&executor);
    executor.backend->close(executor.backend);
    gx_mapped_arrays_clear(&arrays);
    return ran;
}

GxMessage *gx_count_workload(const GxExecutor *base, GxChannel *runner, const GxMessage *request)
{
    g_autoptr(GError) error = NULL;
    GxMessage *reply = gx_message_new("workload");
    if (!write_workload(*base, runner, request, reply->body, &error))
        gx_json_set_string(reply->body, "error", error->message);
    return reply;
}
