#include "program/window/inspect/inspect-source.h"

void gx_inspect_source_clear(GxInspectSource *source)
{
    g_clear_pointer(&source->job, gx_job_unref);
    g_clear_object(&source->run);
    *source = (GxInspectSource){0};
}

static void on_job_reply(GxInspectRequest *request, gpointer data)
{
    GxPendingTrace *self = data;
    self->inspection = request->inspection;
    self->launch = request->launch;
    self->share = request->share;
    self->is_done = request->is_done;
    self->outcome = request->outcome;
    self->message = request->message;
    self->changed(self, self->data);
}

static void on_launch_reply(GxLaunchRequest *request, gpointer data)
{
    GxPendingTrace *self = data;
    self->inspection = request->inspection;
    self->share = request->share;
    self->is_done = request->is_done;
    self->outcome = request->outcome;
    self->message = request->message;
    self->note = request->substitution;
    self->changed(self, self->data);
}

GxPendingTrace *gx_pending_trace_start(const GxInspectSource *source, guint kernel_index,
                                       GxTraceOptions options, GxPendingTraceFunc changed,
                                       gpointer data)
{
    GxPendingTrace *self = g_new(GxPendingTrace, 1);
    *self = (GxPendingTrace){.changed = changed, .data = data};
    options.launch = source->launch;
    if (source->run) {
        self->launch = source->launch;
        self->launch_request = gx_launch_request_inspect(source->run->request, source->launch,
                                                         &options, on_launch_reply, self);
    } else {
        self->job_request = gx_inspect_request_start(source->client, source->job, kernel_index,
                                                     &options, on_job_reply, self);
    }
    return self;
}

void gx_pending_trace_stop(GxPendingTrace *self)
{
    if (self->job_request) {
        gx_inspect_request_stop(self->job_request);
        return;
    }
    g_clear_pointer(&self->launch_request, gx_launch_request_free);
    *self = (GxPendingTrace){.is_done = TRUE,
                             .outcome = GX_OUTCOME_CANCELLED,
                             .changed = self->changed,
                             .data = self->data};
    self->changed(self, self->data);
}

void gx_pending_trace_free(GxPendingTrace *self)
{
    g_clear_pointer(&self->job_request, gx_inspect_request_free);
    g_clear_pointer(&self->launch_request, gx_launch_request_free);
    g_free(self);
}
