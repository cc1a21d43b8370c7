#include "program/window/inspect/inspect-model.h"

#include "program/chart/inspect/inspect-charts.h"
#include "program/recordings/recording-lookup.h"

#include <glib/gi18n.h>

GxInspectModel *gx_inspect_model_new(void (*changed)(GxInspectChange change, gpointer data),
                                     gpointer data)
{
    return g_memdup2(&(GxInspectModel){.changed = changed, .data = data}, sizeof(GxInspectModel));
}

static void reset(GxInspectModel *self)
{
    g_clear_pointer(&self->request, gx_pending_trace_free);
    g_clear_pointer(&self->detail_request, gx_pending_trace_free);
    g_clear_pointer(&self->inspections[0], gx_inspection_unref);
    g_clear_pointer(&self->inspections[1], gx_inspection_unref);
    gx_inspect_source_clear(&self->source);
    g_clear_pointer(&self->note, g_free);
    g_clear_pointer(&self->error_text, g_free);
    self->is_full = FALSE;
}

void gx_inspect_model_free(GxInspectModel *self)
{
    reset(self);
    g_free(self);
}

static void trace(GxInspectModel *self, guint kernel_index);

/* An inspection is shown as soon as it arrives, and again when its register count follows. */
static void on_reply(GxPendingTrace *request, gpointer data)
{
    GxInspectModel *self = data;
    GxInspection **current = &self->inspections[self->kernel_index];
    GxInspectChange change = request->is_done ? GX_INSPECT_EXTENDED : GX_INSPECT_PROGRESSED;
    if (request->inspection && request->inspection != *current) {
        g_clear_pointer(current, gx_inspection_unref);
        *current = gx_inspection_ref(request->inspection);
        g_free(self->note);
        self->note = g_strdup(request->note);
        change = GX_INSPECT_REPLACED;
    }
    if (request->is_done) {
        gboolean has_next = request->outcome == GX_OUTCOME_FINISHED && self->kernel_index == 0 &&
                            self->inspections[1];
        if (self->source.job)
            gx_recording_attach_to_inspection(*current, self->source.job, self->kernel_index);
        g_free(self->error_text);
        self->error_text =
            g_strdup(request->message || (*current && (*current)->is_traced) ? request->message
                                                                             : _("Stopped."));
        g_clear_pointer(&self->request, gx_pending_trace_free);
        if (has_next)
            trace(self, 1);
    }
    self->changed(change, self->data);
}

static void trace(GxInspectModel *self, guint kernel_index)
{
    GxTraceOptions options = {.full = self->is_full, .registers = self->registers};
    self->kernel_index = kernel_index;
    self->request = gx_pending_trace_start(&self->source, kernel_index, options, on_reply, self);
}

void gx_inspect_model_start(GxInspectModel *self, GxClient *client, GxJob *job,
                            GxInspection *const inspections[2], gint64 launch)
{
    reset(self);
    self->source = (GxInspectSource){.client = client, .job = gx_job_ref(job), .launch = launch};
    self->inspections[0] = inspections[0];
    self->inspections[1] = inspections[1];
    trace(self, 0);
    self->changed(GX_INSPECT_REPLACED, self->data);
}

void gx_inspect_model_start_launch(GxInspectModel *self, GxProgramRun *run, gint64 launch)
{
    reset(self);
    self->source = (GxInspectSource){.run = g_object_ref(run), .launch = launch};
    trace(self, 0);
    self->changed(GX_INSPECT_REPLACED, self->data);
}

void gx_inspect_model_set_error(GxInspectModel *self, const char *reason)
{
    reset(self);
    self->error_text = g_strdup(reason);
    self->changed(GX_INSPECT_REPLACED, self->data);
}

void gx_inspect_model_check_all(GxInspectModel *self)
{
    if (!self->source.job && !self->source.run)
        return;
    g_clear_pointer(&self->request, gx_pending_trace_free);
    self->is_full = TRUE;
    trace(self, 0);
    self->changed(GX_INSPECT_PROGRESSED, self->data);
}

void gx_inspect_model_stop(GxInspectModel *self)
{
    if (self->request)
        gx_pending_trace_stop(self->request);
}

static void on_details(GxPendingTrace *request, gpointer data)
{
    GxInspectModel *self = data;
    if (!request->is_done)
        return;
    if (request->inspection)
        gx_inspection_merge(self->inspections[self->detail_kernel], request->inspection,
                            self->wants_requests);
    g_clear_pointer(&self->detail_request, gx_pending_trace_free);
    self->changed(GX_INSPECT_EXTENDED, self->data);
}

static void fetch_details(GxInspectModel *self, guint kernel_index, GxTraceOptions options,
                          gboolean wants_requests)
{
    g_clear_pointer(&self->detail_request, gx_pending_trace_free);
    self->detail_kernel = kernel_index;
    self->wants_requests = wants_requests;
    self->detail_request =
        gx_pending_trace_start(&self->source, kernel_index, options, on_details, self);
}

static gboolean lists_all_accesses(const GxInspection *inspection)
{
    gboolean is_listed = inspection->blocks->len == inspection->blocks_traced;
    GX_FOR_ALL (GxTracedBlock, block, inspection->blocks)
        is_listed &= block->has_accesses != 0;
    GX_FOR_ALL (GxThreadAccess, access, inspection->thread_accesses)
        is_listed &= access->count > 0;
    return is_listed;
}

/* A launch that fits the budget is traced again, watching the element. In a larger launch, only the
 * block that lies over the element is traced, as the likeliest to touch it. */
void gx_inspect_model_fetch_item(GxInspectModel *self, guint kernel_index, GxShape item)
{
    const GxInspection *inspection = self->inspections[kernel_index];
    if (!inspection || !inspection->is_traced || item.rank == 0)
        return;
    const GxTracedBlock *block = gx_inspection_block(inspection, (gint64)item.n[1]);
    GxTraceOptions options = {.block = (gint64)item.n[1],
                              .array = (gint64)item.n[0] - GX_ITEM_ELEMENT,
                              .element = (gint64)item.n[2]};
    options.watches = item.n[0] >= GX_ITEM_ELEMENT;
    options.only_block = !options.watches || !inspection->is_whole;
    if (options.only_block ? !block || !block->has_accesses : !lists_all_accesses(inspection))
        fetch_details(self, kernel_index, options, FALSE);
}

void gx_inspect_model_fetch_warp(GxInspectModel *self, guint kernel_index, gint64 block,
                                 gint64 warp)
{
    if (self->inspections[kernel_index] && self->inspections[kernel_index]->is_traced)
        fetch_details(self, kernel_index,
                      (GxTraceOptions){.block = block, .warp = warp, .only_block = TRUE}, TRUE);
}
