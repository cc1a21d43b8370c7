/* Both sides of a conversation in one stream. A request is read as the runner reads it, and is then
 * made through the client's own code, which gets the replies that follow. */
#include "common/inspection/inspection-json.h"
#include "draw-results.h"
#include "fuzz.h"
#include "mock-client.h"
#include "program/client/requests/compile-request.h"
#include "program/client/requests/inspect-request.h"
#include "program/client/requests/live-request.h"
#include "program/client/requests/machine-query.h"

typedef struct {
    guint choice;
    GxMachine *machine;
    GxReport *report;
    GxRunRequest *request;
    GxInspectRequest *inquiry;
    GxCompileRequest *compilation;
    GxLiveRequest *live;
} Conversation;

static void end_request(Conversation *self)
{
    if (self->request && self->request->n_done > 0) {
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        g_ptr_array_add(runs, self->report);
        fuzz_draw_runs(runs, (GxShape){0}, (GxZoom){0}, self->choice);
    }
    if (self->inquiry && self->inquiry->inspection)
        fuzz_draw_inspection(self->inquiry->inspection, self->choice);
    JsonObject *listing = self->compilation ? self->compilation->listing : NULL;
    if (listing)
        g_free(gx_listing_summary(listing));
    for (guint i = 0; i < gx_json_length(listing, "ptx_lines"); i++)
        gx_listing_source_line(listing, i);

    g_clear_pointer(&self->request, gx_run_request_free);
    g_clear_pointer(&self->inquiry, gx_inspect_request_free);
    g_clear_pointer(&self->compilation, gx_compile_request_free);
    g_clear_pointer(&self->live, gx_live_request_free);
    g_clear_pointer(&self->report, gx_report_unref);
}

static void begin_request(Conversation *self, const GxMessage *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxJob) job =
        gx_job_from_json(gx_json_object(request->body, "job"), request->blobs, &error);
    if (!fuzz_checked_outcome(job != NULL, &error))
        return;
    if (gx_message_is(request, "compile")) {
        self->compilation = gx_compile_request_start(NULL, job, TRUE, NULL, NULL);
        return;
    }
    g_autoptr(GxPlan) plan = gx_plan_new(job, self->machine);
    if (gx_plan_refusal(plan))
        return;
    self->report = gx_report_new(job, self->machine, plan);

    if (gx_message_is(request, "inspect")) {
        GxTraceOptions focus;
        gx_fields_read(gx_trace_options_fields, &focus, request->body);
        if (fuzz_checked_outcome(gx_inspection_choose_points(job, plan, (guint[2]){0}, &error) > 0,
                                 &error))
            self->inquiry = gx_inspect_request_start(NULL, job, 0, &focus, NULL, NULL);
    } else if (gx_message_is(request, "live")) {
        self->live = gx_live_request_new(NULL, self->report, &(guint){0}, 1, &(GxLiveListener){0});
    } else {
        self->request = gx_run_request_start(NULL, self->report, &(GxRunRequestOptions){0});
    }
}

static void read_control(const GxPoint *live, JsonObject *control)
{
    g_autoptr(GError) error = NULL;
    GxPoint point = *live;
    GxArraySlice excerpt;
    GxBrush brush;
    fuzz_checked_outcome(gx_live_set_parameters(&point, gx_json_object(control, "values"), &error),
                         &error);
    fuzz_checked_outcome(gx_array_slice_read(&excerpt, &point, control, &error), &error);

    guint output = gx_operation_output(point.operation);
    GxRegion region = gx_region_clamp(gx_region_read(control), gx_array_extent(&point, output));
    if (point.operation->curve.from)
        gx_live_narrow_curve(&point, &region);

    GxShape shape = gx_point_array_shape(&point, output);
    if (!fuzz_checked_outcome(gx_brush_read(&brush, control, &error), &error) ||
        !gx_output_traits(point.operation)->evolves || shape.rank > 2 ||
        gx_shape_volume(&shape) > 1e4)
        return;
    guint64 first = 0, end = 0;
    gx_brush_range(&brush, &shape, &first, &end);
    g_assert_true(first <= end && (double)end <= gx_shape_volume(&shape));
    g_autofree void *elements = g_malloc0((end - first) * gx_types[point.type].size);
    gx_brush_apply(&brush, &shape, point.type, elements);
}

static void read_machine(Conversation *self, const GxMessage *reply)
{
    g_autoptr(GError) error = NULL;
    GxMachine *machine = gx_machine_query_read(reply, &error);
    if (!fuzz_checked_outcome(machine != NULL, &error))
        return;
    gx_machine_unref(self->machine);
    self->machine = machine;
}

static void take(Conversation *self, const GxMessage *message)
{
    g_autoptr(GError) error = NULL;
    if (gx_message_is(message, "hello")) {
        fuzz_checked_outcome(gx_message_check_hello(message, &error), &error);
    } else if (gx_message_is(message, "machine")) {
        read_machine(self, message);
    } else if (json_object_has_member(message->body, "job")) {
        end_request(self);
        begin_request(self, message);
    } else if (gx_message_is(message, "control") && self->live) {
        read_control(&gx_report_entry(self->report, 0)->point, message->body);
    } else {
        fuzz_client_deliver(message);
    }
}

static gboolean feed(GBytes *input)
{
    g_autoptr(GInputStream) from = g_memory_input_stream_new_from_bytes(input);
    g_autoptr(GOutputStream) to = g_memory_output_stream_new_resizable();
    g_autoptr(GxChannel) channel = gx_channel_new(from, to);
    Conversation self = {g_bytes_hash(input), gx_machine_ref(fuzz_machine())};
    g_autoptr(GError) error = NULL;
    for (GxMessage *message; (message = gx_channel_receive(channel, NULL, &error));) {
        take(&self, message);
        gx_message_free(message);
    }
    fuzz_checked_outcome(FALSE, &error);

    gboolean was_heard = (self.request && self.request->outcome == GX_OUTCOME_FINISHED) ||
                         (self.inquiry && self.inquiry->inspection) ||
                         (self.compilation && self.compilation->signature);
    g_autoptr(GxLiveFrame) frame = self.live ? gx_live_request_take_frame(self.live) : NULL;
    end_request(&self);
    gx_machine_unref(self.machine);
    return was_heard || frame;
}

static void add_seeds(GPtrArray *seeds)
{
    fuzz_add_files(seeds, "tests/fuzz/seeds/*.talk");
}

const FuzzTarget fuzz_protocol = {"protocol", feed, add_seeds};
