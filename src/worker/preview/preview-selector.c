#include "worker/preview/preview-selector.h"

#include "common/result/shown-outputs.h"
#include "worker/preview/downsample.h"

#define VECTOR_PIXELS 1024
#define MAX_INPUTS 3

typedef struct {
    GxPoint point;
    gboolean is_wrong;
} Sent;

struct GxPreviewSelector {
    GArray *sent;
};

GxPreviewSelector *gx_preview_selector_new(void)
{
    GxPreviewSelector *selector = g_new(GxPreviewSelector, 1);
    selector->sent = g_array_new(FALSE, FALSE, sizeof(Sent));
    return selector;
}

void gx_preview_selector_free(GxPreviewSelector *selector)
{
    g_array_unref(selector->sent);
    g_free(selector);
}

/* A three-dimensional array is shown by its first layer. */
static void add_array(GPtrArray *previews, const GxResult *result, guint array,
                      const void *elements)
{
    const GxPoint *point = &result->point;
    guint side = gx_point_array_shape(point, array).rank == 1
                     ? VECTOR_PIXELS
                     : gx_output_traits(point->operation)->preview_side;
    gboolean is_output = array == gx_operation_output(point->operation);
    GxDownsampleOptions options = {
        .width = side, .height = side, .marks_unwritten = is_output && !gx_result_is_right(result)};
    g_ptr_array_add(previews, gx_downsample(point, array, elements, &options));
}

/* Returns whether a view has room for `next`, and has not got the same right answer yet. Sets
 * `has_inputs` if this problem's inputs were sent with an earlier point. */
static gboolean is_wanted(const GxPreviewSelector *selector, const Sent *next, gboolean *has_inputs)
{
    guint alike = 0;
    gboolean repeats = FALSE;
    GX_FOR_ALL (const Sent, sent, selector->sent) {
        gboolean same_answer = gx_point_same_answer(&sent->point, &next->point);
        *has_inputs |= same_answer;
        if (sent->is_wrong != next->is_wrong || sent->point.processor != next->point.processor ||
            gx_point_compare(&sent->point, &next->point) & (GX_ASPECT_OPERATION | GX_ASPECT_SIZE))
            continue;
        alike++;
        repeats |= same_answer && !next->is_wrong;
    }
    /* Single numbers cost nothing to send, and their differences are what the view shows. */
    return gx_output_traits(next->point.operation)->is_scalar ||
           (!repeats && alike < GX_MAX_SHOWN_OUTPUTS);
}

/* A user's arrays may be of any kind. Only those of the same kind as the output are drawn beside
 * it. */
static gboolean goes_with_output(const GxPoint *point, guint array)
{
    guint output = gx_operation_output(point->operation);
    GxShape shape = gx_point_array_shape(point, array), shown = gx_point_array_shape(point, output);
    return !point->operation->works_in_place ||
           (shape.rank == shown.rank && !point->operation->arrays[array].is_variable &&
            point->operation->arrays[array].has_channels ==
                point->operation->arrays[output].has_channels);
}

GPtrArray *gx_preview_selector_select(GxPreviewSelector *selector, const GxResult *result,
                                      void *const *arrays)
{
    const GxOutputTraits *traits = gx_output_traits(result->point.operation);
    GPtrArray *previews = gx_preview_list_new();
    Sent next = {result->point, !gx_result_is_right(result)};
    gboolean has_inputs = FALSE;
    if (traits->preview_side == 0 || !is_wanted(selector, &next, &has_inputs))
        return previews;

    g_array_append_val(selector->sent, next);
    guint output = gx_operation_output(result->point.operation);
    for (guint i = has_inputs || traits->contains_input ? output : 0; i <= output; i++)
        if (arrays[i] &&
            (i == output || (previews->len < MAX_INPUTS && goes_with_output(&result->point, i))))
            add_array(previews, result, i, arrays[i]);
    return previews;
}
