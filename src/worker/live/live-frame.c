#include "worker/live/live-frame.h"

#include "common/output/live-output.h"
#include "worker/preview/downsample.h"

#include <math.h>

#define DEFAULT_SIDE 512

/* A curve needs no limit on its bytes, since its columns never take more than 64 KiB. */
static void add_curve(const GxInvocation *whole, JsonObject *view, GxMessage *answer)
{
    const GxOperationImpl *impl = gx_operation_impl(whole->point->operation);
    guint output = gx_operation_output(whole->point->operation);
    GxRegion region = gx_region_read(view);
    GxPoint point = gx_live_narrow_curve(whole->point, &region);
    GxInvocation call = *whole;
    call.point = &point;
    GxType type = gx_point_output_type(&point);
    call.arrays[output] = (char *)call.arrays[output] + region.column * gx_types[type].size;

    g_autofree GxCurve *curve = gx_curve_new_for_point(&point);
#pragma omp parallel for if (curve->n_elements > 1 << 16)
    for (guint column = 0; column < curve->n_columns; column++)
        gx_curve_downsample(curve, column, type, call.arrays[output]);
    if (impl->mark_poles)
        impl->mark_poles(&call, curve, 0, curve->n_columns);
    curve->n_filled = curve->n_columns;

    gx_region_write(&region, gx_json_add_object(answer->body, "curve"));
    gx_json_set_number(answer->body, "method_error",
                       impl->method_error ? impl->method_error(&call, curve) : NAN);
    g_ptr_array_add(answer->blobs, gx_curve_pack(curve, 0));
}

/* Returns a preview that is as large as the options ask for and `bytes` allows. */
static GxPreview *downsample_within(const GxInvocation *call, guint array,
                                    GxDownsampleOptions options, double bytes)
{
    for (;;) {
        GxPreview *preview = gx_downsample(call->point, array, call->arrays[array], &options);
        double share = bytes / (double)gx_preview_bytes(preview);
        if (share >= 1 || preview->width * preview->height == 1)
            return preview;
        double scale = preview->width == 1 || preview->height == 1 ? share : sqrt(share);
        options.width = (guint)MAX(preview->width * scale, 1);
        options.height = (guint)MAX(preview->height * scale, 1);
        gx_preview_unref(preview);
    }
}

static guint read_side(JsonObject *view, const char *key)
{
    gint64 side = gx_json_int(view, key, DEFAULT_SIDE);
    return CLAMP(side, 1, GX_PREVIEW_MAX_SIDE);
}

static void add_previews(const GxInvocation *call, JsonObject *view, gint64 bytes,
                         GxMessage *answer)
{
    const GxOperation *operation = call->point->operation;
    guint output = gx_operation_output(operation), count = 0, arrays[GX_MAX_ARRAYS];
    for (guint i = 0; i <= output; i++)
        if (call->arrays[i] && (i == output || gx_json_flag(view, "inputs")))
            arrays[count++] = i;

    GxDownsampleOptions options = {.region = gx_region_read(view),
                                   .width = read_side(view, "width"),
                                   .height = read_side(view, "height")};
    if (gx_json_number(view, "high") > gx_json_number(view, "low")) {
        options.low = gx_json_number(view, "low");
        options.high = gx_json_number(view, "high");
    }
    JsonArray *list = gx_json_add_array(answer->body, "previews");
    for (guint i = 0; i < count; i++) {
        options.marks_unwritten = arrays[i] == output;
        g_autoptr(GxPreview) preview =
            downsample_within(call, arrays[i], options, (double)MAX(bytes, 0) / count);
        gx_preview_write(preview, gx_json_append_object(list));
        g_ptr_array_add(answer->blobs, g_bytes_ref(preview->data));
    }
    const GxOperationImpl *impl = gx_operation_impl(operation);
    gx_json_set_number(answer->body, "busy_lanes", impl->busy_lanes ? impl->busy_lanes(call) : 0);
}

void gx_live_frame_add(const GxInvocation *call, JsonObject *view, gint64 bytes, GxMessage *answer)
{
    if (gx_output_traits(call->point->operation)->is_curve)
        add_curve(call, view, answer);
    else
        add_previews(call, view, bytes, answer);
}
