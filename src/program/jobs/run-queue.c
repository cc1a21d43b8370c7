#include "program/jobs/run-queue.h"

typedef struct {
    GxClient *client;
    GxReport *report;
    GxRunRequestOptions options;
} QueuedRun;

static void free_run(gpointer run)
{
    gx_report_unref(((QueuedRun *)run)->report);
    g_free(run);
}

GxRunQueue *gx_run_queue_new(const GxRunQueueListener *listener)
{
    return g_memdup2(&(GxRunQueue){.listener = *listener}, sizeof(GxRunQueue));
}

static void start_next(GxRunQueue *self)
{
    QueuedRun *run = g_queue_pop_head(&self->waiting);
    self->request = gx_run_request_start(run->client, run->report, &run->options);
    free_run(run);
    if (self->listener.started)
        self->listener.started(self->request, self->listener.data);
}

static void on_changed(GxRunRequest *request, gpointer data)
{
    GxRunQueue *self = data;
    if (self->listener.changed)
        self->listener.changed(request, self->listener.data);
    if (request->outcome == GX_OUTCOME_RUNNING)
        return;
    g_clear_pointer(&self->request, gx_run_request_free);
    if (self->waiting.length > 0)
        start_next(self);
    else if (self->listener.ended)
        self->listener.ended(self->listener.data);
}

static void on_fetched(const GxPoint *point, guint fetch, const GxArray *array, gpointer data)
{
    const GxRunQueue *self = data;
    if (self->listener.fetched)
        self->listener.fetched(point, fetch, array, self->listener.data);
}

void gx_run_queue_add(GxRunQueue *self, GxClient *client, GxReport *report,
                      const GxRunRequestOptions *options)
{
    QueuedRun run = {client, gx_report_ref(report), options ? *options : (GxRunRequestOptions){0}};
    run.options.changed = on_changed;
    run.options.fetched = on_fetched;
    run.options.data = self;
    g_queue_push_tail(&self->waiting, g_memdup2(&run, sizeof run));
    if (!self->request)
        start_next(self);
}

void gx_run_queue_stop(GxRunQueue *self)
{
    g_queue_clear_full(&self->waiting, free_run);
    if (self->request)
        gx_run_request_stop(self->request);
}

void gx_run_queue_clear(GxRunQueue *self)
{
    g_queue_clear_full(&self->waiting, free_run);
    g_clear_pointer(&self->request, gx_run_request_free);
}

void gx_run_queue_free(GxRunQueue *self)
{
    gx_run_queue_clear(self);
    g_free(self);
}
