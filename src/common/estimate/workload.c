#include "common/estimate/workload.h"

#include "common/util/for-each.h"

static const GxField step_fields[] = {
    GX_FIELD(GxWorkloadStep, INT, stream),
    GX_FIELD(GxWorkloadStep, INT, times),
    GX_FIELD(GxWorkloadStep, INT, launch),
    GX_FIELD(GxWorkloadStep, NUMBER, bytes),
    {0},
};

GxWorkload *gx_workload_new(void)
{
    GxWorkload *workload = g_new(GxWorkload, 1);
    workload->steps = g_array_new(FALSE, FALSE, sizeof(GxWorkloadStep));
    workload->launches = g_ptr_array_new_with_free_func((GDestroyNotify)gx_launch_counts_free);
    return workload;
}

void gx_workload_free(GxWorkload *workload)
{
    g_array_unref(workload->steps);
    g_ptr_array_unref(workload->launches);
    g_free(workload);
}

void gx_workload_add_step(GxWorkload *workload, GxWorkloadStep step)
{
    GArray *steps = workload->steps;
    GxWorkloadStep *last =
        steps->len ? &g_array_index(steps, GxWorkloadStep, steps->len - 1) : NULL;
    if (last && last->kind == step.kind && last->stream == step.stream &&
        last->launch == step.launch && last->bytes == step.bytes)
        last->times += step.times;
    else
        g_array_append_val(steps, step);
}

void gx_workload_write(const GxWorkload *workload, JsonObject *object)
{
    JsonArray *steps = gx_json_add_array(object, "steps");
    GX_FOR_ALL (const GxWorkloadStep, step, workload->steps) {
        JsonObject *each = gx_json_append_object(steps);
        json_object_set_int_member(each, "kind", step->kind);
        gx_fields_write(step_fields, step, each);
    }
    JsonArray *launches = gx_json_add_array(object, "launches");
    GX_FOR_PTRS (const GxLaunchCounts, counts, workload->launches)
        gx_launch_counts_write(counts, gx_json_append_object(launches));
}

GxWorkload *gx_workload_read(JsonObject *object, GError **error)
{
    g_autoptr(GxWorkload) workload = gx_workload_new();
    for (guint i = 0; i < gx_json_length(object, "launches"); i++) {
        GxLaunchCounts *counts = gx_launch_counts_read(gx_json_object_at(object, "launches", i));
        if (!counts)
            return gx_json_refuse_null(error, "launches");
        g_ptr_array_add(workload->launches, counts);
    }
    for (guint i = 0; i < gx_json_length(object, "steps"); i++) {
        JsonObject *each = gx_json_object_at(object, "steps", i);
        guint64 kind = gx_json_int(each, "kind", -1);
        GxWorkloadStep step = {.kind = (GxWorkloadStepKind)kind};
        gx_fields_read(step_fields, &step, each);
        if (kind > GX_STEP_DEVICE_COPY || step.times < 1 || step.stream < 0 || !(step.bytes >= 0) ||
            (kind == GX_STEP_LAUNCH && (guint64)step.launch >= workload->launches->len))
            return gx_json_refuse_null(error, "steps");
        g_array_append_val(workload->steps, step);
    }
    return g_steal_pointer(&workload);
}
