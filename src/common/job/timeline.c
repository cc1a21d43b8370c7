#include "common/job/timeline.h"

#include "common/util/strv.h"

static const char *const phase_names[] = {"upload", "kernel", "download", NULL};

void gx_timeline_write(const GxSpan *spans, guint n_spans, JsonObject *object)
{
    JsonArray *timeline = n_spans > 0 ? gx_json_add_array(object, "timeline") : NULL;
    for (const GxSpan *span = spans; span < spans + n_spans; span++) {
        JsonObject *entry = gx_json_append_object(timeline);
        gx_json_set_string(entry, "phase", phase_names[span->phase]);
        json_object_set_int_member(entry, "stream", span->stream);
        gx_json_set_number(entry, "start_ms", span->start_ms);
        gx_json_set_number(entry, "end_ms", span->end_ms);
    }
}

gboolean gx_timeline_read(GxSpan spans[GX_MAX_SPANS], guint *n_spans, JsonObject *object)
{
    for (*n_spans = 0; *n_spans < gx_json_length(object, "timeline"); ++*n_spans) {
        JsonObject *entry = gx_json_object_at(object, "timeline", *n_spans);
        int phase = gx_strv_find(phase_names, gx_json_string(entry, "phase", NULL));
        gint64 stream = gx_json_int(entry, "stream", -1);
        GxSpan span = {MAX(phase, 0), (guint)stream, gx_json_number(entry, "start_ms"),
                       gx_json_number(entry, "end_ms")};
        if (*n_spans == GX_MAX_SPANS || phase < 0 || stream < 0 || stream > GX_MAX_SPANS ||
            !(span.start_ms >= 0 && span.end_ms >= span.start_ms))
            return FALSE;
        spans[*n_spans] = span;
    }
    return TRUE;
}
