#include "runner/exec/launches/launch-sample.h"

#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIELD(kind, member) GX_FIELD(GxLaunchSample, kind, member)
static const GxField fields[] = {
    FIELD(INT, launch),
    FIELD(INT, reason),
    FIELD(STRING, kernel),
    FIELD(STRING, pretty_function),
    FIELD(STRING, parameter_names),
    FIELD(INT, source),
    FIELD(STRING, kernel_file),
    FIELD(STRING, file),
    FIELD(INT, kernel_line),
    FIELD(INT, line),
    FIELD(SHAPE, grid),
    FIELD(SHAPE, block),
    FIELD(INT, dynamic_bytes),
    FIELD(INT, static_bytes),
    FIELD(FLAG, is_cooperative),
    {0},
};

static gboolean is_within(gint64 number, gint64 end)
{
    return number >= 0 && number < end;
}

GxLaunchSample *gx_launch_sample_new(JsonObject *object, const GPtrArray *earlier, guint n_sources,
                                     GxChannel *snapshot, int users)
{
    GxLaunchSample *self = g_new0(GxLaunchSample, 1);
    gx_fields_read(fields, self, object);
    g_mutex_init(&self->asking);
    g_mutex_init(&self->mutex);
    self->snapshots[0] = snapshot;
    self->users = users;
    gint64 like = gx_json_int(object, "like", 0);
    self->like = like > 0 && like <= earlier->len ? earlier->pdata[like - 1] : NULL;
    self->first = self->like ? self->like->first : self;
    if (self->kernel && self->pretty_function && self->parameter_names &&
        is_within(self->source, n_sources) && is_within(self->reason, GX_N_SNAPSHOT_REASONS) &&
        self->grid.rank == 3 && self->block.rank == 3 && is_within(self->launch, G_MAXINT) &&
        is_within(self->dynamic_bytes, G_MAXINT) && is_within(self->static_bytes, G_MAXINT))
        return self;
    gx_launch_sample_free(self);
    return NULL;
}

void gx_launch_sample_free(GxLaunchSample *sample)
{
    gx_fields_clear(fields, sample);
    g_clear_pointer(&sample->counts, gx_launch_counts_free);
    g_clear_error(&sample->no_counts);
    g_clear_error(&sample->no_trace);
    for (gsize i = 0; i < G_N_ELEMENTS(sample->snapshots); i++)
        g_clear_pointer(&sample->snapshots[i], gx_channel_free);
    g_mutex_clear(&sample->asking);
    g_mutex_clear(&sample->mutex);
    g_free(sample);
}

void gx_launch_sample_release(GxLaunchSample *sample)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sample->mutex);
    if (--sample->users == 0)
        g_clear_pointer(&sample->snapshots[0], gx_channel_free);
}

void gx_launch_sample_set_end(GxLaunchSample *sample, GxChannel *snapshot)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sample->mutex);
    if (sample->snapshots[1])
        gx_channel_free(snapshot);
    else
        sample->snapshots[1] = snapshot;
}

gboolean gx_launch_sample_has_snapshot(GxLaunchSample *sample, gboolean is_after)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sample->mutex);
    return sample->snapshots[is_after] != NULL;
}

int gx_launch_sample_compare(gconstpointer a, gconstpointer b, gpointer unused)
{
    const GxLaunchSample *x = a, *y = b;
    return (int)(x->reason != y->reason ? x->reason - y->reason : x->launch - y->launch);
}

/* Receives the answers up to "ended", and sets `answer` to the last that is no progress. Returns
 * FALSE if the snapshot is lost. */
static gboolean receive_answers(GxChannel *snapshot, const GxAskOptions *options,
                                GxMessage **answer)
{
    for (;;) {
        g_autoptr(GxMessage) message = gx_channel_receive(snapshot, options->cancellable, NULL);
        if (!message)
            return FALSE;
        if (gx_message_is(message, "ended")) {
            if (options->spent_ms)
                *options->spent_ms += fmax(gx_json_number(message->body, "processor_ms"), 0);
            return TRUE;
        }
        if (!gx_message_is(message, "progress")) {
            g_clear_pointer(answer, gx_message_free);
            *answer = g_steal_pointer(&message);
        } else if (options->progress) {
            options->progress(message, options->data);
        }
    }
}

GxMessage *gx_launch_sample_ask(GxLaunchSample *sample, GxMessage *question,
                                const GxAskOptions *options, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&sample->asking);
    g_mutex_lock(&sample->mutex);
    GxChannel *snapshot = sample->snapshots[options->is_after];
    g_mutex_unlock(&sample->mutex);
    gboolean is_alive = snapshot && gx_channel_send(snapshot, question, options->cancellable, NULL);
    g_atomic_pointer_set(&sample->asked, is_alive ? snapshot : NULL);
    g_autoptr(GxMessage) answer = NULL;
    is_alive = is_alive && receive_answers(snapshot, options, &answer);

    g_mutex_lock(&sample->mutex);
    g_atomic_pointer_set(&sample->asked, NULL);
    if (!is_alive)
        g_clear_pointer(&sample->snapshots[options->is_after], gx_channel_free);
    g_mutex_unlock(&sample->mutex);
    if (!is_alive)
        return gx_fail_null(error, GX_ERROR_FAILED, "%s",
                            _("The copy of the program’s memory at that launch was lost when the "
                              "program was ended."));
    if (!answer || gx_message_is(answer, "failed"))
        return gx_fail_null(error, GX_ERROR_FAULT, "%s",
                            gx_json_string(answer ? answer->body : NULL, "error",
                                           _("It ended with a fault, or ran for too long.")));
    return g_steal_pointer(&answer);
}

void gx_launch_sample_interrupt(GxLaunchSample *sample)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sample->mutex);
    g_autoptr(GxMessage) message = gx_message_new("cancel");
    GxChannel *asked = g_atomic_pointer_get(&sample->asked);
    if (asked)
        gx_channel_send(asked, message, NULL, NULL);
}
