#include "program/window/inspect/inspect-model.h"

#include "program/chart/inspect/inspect-charts.h"

#include <glib/gi18n.h>

GxInspectModel *gx_inspect_model_new(void (*changed)(GxInspectChange news, gpointer data),
                                     gpointer data)
{
    return g_memdup2(&(GxInspectModel){.changed = changed, .data = data}, sizeof(GxInspectModel));
}

static void reset(GxInspectModel *self)
{
    g_clear_pointer(&self->inquiry, gx_inspect_request_free);
    g_clear_pointer(&self->closer, gx_inspect_request_free);
    g_clear_pointer(&self->sides[0], gx_inspection_unref);
    g_clear_pointer(&self->sides[1], gx_inspection_unref);
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->trouble, g_free);
    self->is_full = FALSE;
}

void gx_inspect_model_free(GxInspectModel *self)
{
    reset(self);
    g_free(self);
}

static void ask(GxInspectModel *self, guint side);

/* An inspection is shown as soon as it arrives, and again when its register count follows. */
static void on_reply(GxInspectRequest *inquiry, gpointer data)
{
    GxInspectModel *self = data;
    GxInspection **side = &self->sides[self->side];
    GxInspectChange news = inquiry->is_done ? GX_INSPECT_EXTENDED : GX_INSPECT_PROGRESSED;
    if (inquiry->inspection && inquiry->inspection != *side) {
        gx_inspection_unref(*side);
        *side = gx_inspection_ref(inquiry->inspection);
        news = GX_INSPECT_REPLACED;
    }
    if (inquiry->is_done) {
        gboolean goes_on =
            inquiry->outcome == GX_OUTCOME_FINISHED && self->side == 0 && self->sides[1];
        g_free(self->trouble);
        self->trouble =
            g_strdup(inquiry->message || (*side)->is_traced ? inquiry->message : _("Stopped."));
        g_clear_pointer(&self->inquiry, gx_inspect_request_free);
        if (goes_on)
            ask(self, 1);
    }
    self->changed(news, self->data);
}

static void ask(GxInspectModel *self, guint side)
{
    GxTraceOptions focus = {self->is_full, self->launch};
    self->side = side;
    self->inquiry = gx_inspect_request_start(self->client, self->job, side, &focus, on_reply, self);
}

void gx_inspect_model_start(GxInspectModel *self, GxClient *client, GxJob *job,
                            GxInspection *const sides[2], gint64 launch)
{
    reset(self);
    self->client = client;
    self->job = gx_job_ref(job);
    self->launch = launch;
    self->sides[0] = sides[0];
    self->sides[1] = sides[1];
    ask(self, 0);
    self->changed(GX_INSPECT_REPLACED, self->data);
}

void gx_inspect_model_set_error(GxInspectModel *self, const char *reason)
{
    reset(self);
    self->trouble = g_strdup(reason);
    self->changed(GX_INSPECT_REPLACED, self->data);
}

void gx_inspect_model_check_all(GxInspectModel *self)
{
    if (!self->job)
        return;
    g_clear_pointer(&self->inquiry, gx_inspect_request_free);
    self->is_full = TRUE;
    ask(self, 0);
    self->changed(GX_INSPECT_PROGRESSED, self->data);
}

void gx_inspect_model_stop(GxInspectModel *self)
{
    if (self->inquiry)
        gx_inspect_request_stop(self->inquiry);
}

static void on_closer(GxInspectRequest *inquiry, gpointer data)
{
    GxInspectModel *self = data;
    if (!inquiry->is_done)
        return;
    if (inquiry->inspection)
        gx_inspection_merge(self->sides[self->closer_side], inquiry->inspection,
                            self->wants_requests);
    g_clear_pointer(&self->closer, gx_inspect_request_free);
    self->changed(GX_INSPECT_EXTENDED, self->data);
}

static void look_closer(GxInspectModel *self, guint side, GxTraceOptions focus,
                        gboolean wants_requests)
{
    g_clear_pointer(&self->closer, gx_inspect_request_free);
    focus.launch = self->launch;
    self->closer_side = side;
    self->wants_requests = wants_requests;
    self->closer = gx_inspect_request_start(self->client, self->job, side, &focus, on_closer, self);
}

static gboolean lists_all(const GxInspection *inspection)
{
    gboolean is_listed = inspection->blocks->len == inspection->blocks_traced;
    GX_FOR_ALL (GxTracedBlock, block, inspection->blocks)
        is_listed &= block->has_accesses != 0;
    GX_FOR_ALL (GxThreadAccess, touch, inspection->thread_accesses)
        is_listed &= touch->count > 0;
    return is_listed;
}

/* A launch that fits the budget is traced again, watching the element. In a larger launch, only the
 * block that lies over the element is traced, as the likeliest to touch it. */
void gx_inspect_model_fetch_item(GxInspectModel *self, guint side, GxShape item)
{
    const GxInspection *inspection = self->sides[side];
    if (!inspection || !inspection->is_traced || item.rank == 0)
        return;
    const GxTracedBlock *block = gx_inspection_block(inspection, (gint64)item.n[1]);
    GxTraceOptions focus = {.block = (gint64)item.n[1],
                            .array = (gint64)item.n[0] - GX_ITEM_ELEMENT,
                            .element = (gint64)item.n[2]};
    focus.watches = item.n[0] >= GX_ITEM_ELEMENT;
    focus.only_block = !focus.watches || !inspection->is_whole;
    if (focus.only_block ? !block || !block->has_accesses : !lists_all(inspection))
        look_closer(self, side, focus, FALSE);
}

void gx_inspect_model_fetch_warp(GxInspectModel *self, guint side, gint64 block, gint64 warp)
{
    if (self->sides[side] && self->sides[side]->is_traced)
        look_closer(self, side, (GxTraceOptions){.block = block, .warp = warp, .only_block = TRUE},
                    TRUE);
}
