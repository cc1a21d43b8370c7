#include "program/client/link-status.h"

#include "common/util/format.h"

#include <glib/gi18n.h>

GxMessage *gx_link_status_message(GxLinkState state, const char *text)
{
    GxMessage *message = gx_message_new("link");
    json_object_set_int_member(message->body, "state", state);
    json_object_set_int_member(message->body, "at", g_get_monotonic_time());
    gx_json_set_string(message->body, "text", text);
    return message;
}

GxMessage *gx_link_status_parse_line(const char *line)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^srun: job (\\d+) (queued and waiting|has been allocated)", line, 0, 0);
    if (g_strv_length(parts) < 3)
        return gx_link_status_message(GX_LINK_CLOSED, line);
    return *parts[2] == 'q' ? gx_link_status_message(GX_LINK_QUEUED, parts[1])
                            : gx_link_status_message(GX_LINK_CONNECTING, NULL);
}

void gx_link_status_reset(GxLinkStatus *status, GxLinkState state)
{
    g_free(status->text);
    *status = (GxLinkStatus){state, NULL, g_get_monotonic_time()};
}

/* Standard error is read by a separate thread, so its messages may arrive after the link has
 * opened. A message with the state GX_LINK_CLOSED only carries text, and does not change the
 * state. */
gboolean gx_link_status_update(GxLinkStatus *status, const GxMessage *message)
{
    GxLinkState state = gx_json_int(message->body, "state", 0);
    gint64 at = gx_json_int(message->body, "at", 0);
    if (state == GX_LINK_CLOSED ? status->state != GX_LINK_CONNECTING
                                : state < GX_LINK_OPEN && status->state >= GX_LINK_OPEN)
        return FALSE;
    g_free(status->text);
    status->text = g_strdup(gx_json_string(message->body, "text", NULL));
    if (state == GX_LINK_CLOSED)
        return TRUE;
    if (status->state == GX_LINK_QUEUED)
        status->queued_ms += (double)MAX(at - status->since_us, 0) / 1000;
    status->state = state;
    status->since_us = at;
    return TRUE;
}

static GxText format_clock(double ms)
{
    guint seconds = (guint)(ms / 1000);
    return seconds < 3600
               ? gx_text("%u:%02u", seconds / 60, seconds % 60)
               : gx_text("%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

char *gx_link_status_describe(const GxLinkStatus *status, const char *name)
{
    double ms = (double)(g_get_monotonic_time() - status->since_us) / 1000;
    if (status->state == GX_LINK_QUEUED)
        return g_strdup_printf(_("%s: job %s has waited %s in the queue."), name, status->text,
                               format_clock(ms).text);

    char *text = NULL;
    if (status->state == GX_LINK_CONNECTING)
        text = g_strdup_printf(_("Connecting to %s…"), name);
    else if (status->state == GX_LINK_OPEN && status->queued_ms > 0)
        text = g_strdup_printf(_("%s: the job started after %s in the queue."), name,
                               format_clock(status->queued_ms).text);
    gx_append_sentence(&text, status->text);
    return text;
}
