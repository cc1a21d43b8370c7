#include "program/chart/timeline/timeline-text.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARACTERS 48

/* The colours are those of the Phases view. An upload's marker points down, from the host's row to
 * a stream's, and a download's points up. */
static const struct {
    const char *title;
    GxPen pen;
} kinds[GX_N_SPAN_KINDS] = {
    [GX_SPAN_CALL] = {N_("CUDA call"), {.colour = GX_GREY, .marker = 0}},
    [GX_SPAN_UPLOAD] = {N_("Host to device"), {.colour = GX_SKY_BLUE, .marker = 4}},
    [GX_SPAN_KERNEL] = {N_("Kernel"), {.colour = GX_GREEN, .marker = 1}},
    [GX_SPAN_DOWNLOAD] = {N_("Device to host"), {.colour = GX_YELLOW, .marker = 2}},
    [GX_SPAN_OTHER_COPY] = {N_("Other copy"), {.colour = GX_PINK, .marker = 6}},
    [GX_SPAN_SET] = {N_("Setting memory"), {.colour = GX_PURPLE, .marker = 3}},
};

GxPen gx_span_kind_pen(GxSpanKind kind)
{
    return kinds[kind].pen;
}

const char *gx_span_kind_title(GxSpanKind kind)
{
    return _(kinds[kind].title);
}

GxText gx_timeline_row_title(const GxTimeline *timeline, const GxTimelineRow *row)
{
    if (row->is_host)
        return gx_text("%s", C_("row of a timeline", "Host"));
    GxText stream =
        row->n_streams > 1
            ? gx_text(ngettext("%u more stream", "%u more streams", row->n_streams), row->n_streams)
        : row->stream == 0 ? gx_text("%s", _("Default stream"))
                           : gx_text(_("Stream %u"), row->stream);
    return timeline->has_several_gpus ? gx_text("GPU %u · %s", row->device, stream.text) : stream;
}

const char *gx_timeline_row_meaning(const GxTimelineRow *row)
{
    return row->is_host ? _("The calls to CUDA that the program makes on the CPU. Between them, "
                            "the program runs its own host code.")
                        : _("A stream is a queue of copies and kernels, which the GPU does in "
                            "order. Work in different streams can overlap.");
}

/* A template's name may be very long. */
static GxText name_of(const GxExecReport *report, const GxExecEvent *event)
{
    const char *name = gx_exec_report_string(report, event->name);
    if (!name)
        return gx_text("%s", gx_span_kind_title(gx_span_kind_of(event)));
    if (g_utf8_strlen(name, -1) <= MAX_NAME_CHARACTERS)
        return gx_text("%s", name);
    return gx_text("%.*s…", (int)(g_utf8_offset_to_pointer(name, MAX_NAME_CHARACTERS) - name),
                   name);
}

GxText gx_timeline_event_label(const GxExecReport *report, const GxExecEvent *event)
{
    if (event->unfinished)
        return gx_text("%s · %s", name_of(report, event).text,
                       gx_timeline_event_duration(event).text);
    return event->kind == GX_EVENT_COPY ? gx_format_bytes((double)event->bytes)
                                        : name_of(report, event);
}

static GxText format_dim3(guint x, guint y, guint z)
{
    return z > 1   ? gx_text("(%u, %u, %u)", x, y, z)
           : y > 1 ? gx_text("(%u, %u)", x, y)
                   : gx_text("%u", x);
}

static GxText describe_copy(const GxExecEvent *event)
{
    GxText size = gx_format_bytes((double)event->bytes);
    switch (event->direction) {
    case GX_COPY_HOST_TO_DEVICE:
        return gx_text(_("Copy of %s from host to device"), size.text);
    case GX_COPY_DEVICE_TO_HOST:
        return gx_text(_("Copy of %s from device to host"), size.text);
    case GX_COPY_HOST_TO_HOST:
        return gx_text(_("Copy of %s from host to host"), size.text);
    case GX_COPY_PEER:
        return gx_text(_("Copy of %s from one GPU to another"), size.text);
    case GX_COPY_SET:
        return gx_text(_("Setting %s of memory"), size.text);
    default:
        return gx_text(_("Copy of %s from device to device"), size.text);
    }
}

GxText gx_timeline_event_title(const GxExecReport *report, const GxExecEvent *event)
{
    if (event->kind == GX_EVENT_COPY)
        return describe_copy(event);
    if (event->kind == GX_EVENT_CALL || event->grid[0] == 0)
        return name_of(report, event);
    return gx_text("%s<<<%s, %s>>>", name_of(report, event).text,
                   format_dim3(event->grid[0], event->grid[1], event->grid[2]).text,
                   format_dim3(event->block[0], event->block[1], event->block[2]).text);
}

static const char *first_source(const GxExecReport *report)
{
    const GPtrArray *sources = report->job->sources;
    return sources->len > 0 ? ((const GxJob *)sources->pdata[0])->file : "";
}

gboolean gx_timeline_event_is_in_first_source(const GxExecReport *report, const GxExecEvent *event)
{
    return event->line > 0 &&
           g_strcmp0(gx_exec_report_string(report, event->file), first_source(report)) == 0;
}

GxText gx_timeline_event_place(const GxExecReport *report, const GxExecEvent *event)
{
    const char *file = gx_exec_report_string(report, event->file);
    if (!file || event->line == 0)
        return (GxText){0};
    if (gx_timeline_event_is_in_first_source(report, event))
        return gx_text(_("line %u"), event->line);
    g_autofree char *name = g_path_get_basename(file);
    return gx_text(_("%s, line %u"), name, event->line);
}

GxText gx_timeline_event_duration(const GxExecEvent *event)
{
    if (event->unfinished)
        return gx_text("%s", C_("a kernel", "not finished"));
    GxText time = gx_format_duration(event->end_ms - event->start_ms);
    return event->estimated ? gx_text(_("%s (estimated)"), time.text) : time;
}

char *gx_timeline_describe_times(const GxTimeline *timeline)
{
    static const char *const formats[GX_N_TIME_USES] = {
        [GX_TIME_COPIES] = N_("Copies: %s"),   [GX_TIME_KERNELS] = N_("Kernels: %s"),
        [GX_TIME_OVERLAP] = N_("Overlap: %s"), [GX_TIME_CALLS] = N_("Other time in calls: %s"),
        [GX_TIME_HOST] = N_("Host code: %s"),
    };
    GString *text = g_string_new(NULL);
    for (GxTimeUse use = 0; use < GX_N_TIME_USES; use++) {
        double ms = timeline->summary.ms[use];
        if (use == GX_TIME_COPIES || use == GX_TIME_KERNELS)
            ms += timeline->summary.ms[GX_TIME_OVERLAP];
        if (ms <= 0)
            continue;
        g_string_append(text, text->len > 0 ? " · " : "");
        g_string_append_printf(text, _(formats[use]), gx_format_duration(ms).text);
    }
    return g_string_free(text, FALSE);
}

char *gx_timeline_caption(const GxTimeline *timeline)
{
    const GxDevice *device = timeline->report->device;
    const char *program = first_source(timeline->report);
    if (!device)
        return g_strdup(program);
    if (device->kind != GX_DEVICE_EMULATOR)
        return g_strdup_printf(_("%s · Measured on: %s"), program, gx_device_card(device));
    return g_strdup_printf(_("%s · Run on the emulator · Calls, copies and kernels are estimated "
                             "for: %s · Host code is measured"),
                           program, gx_device_card(device));
}
