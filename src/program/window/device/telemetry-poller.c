#include "program/window/device/telemetry-poller.h"

#include "program/client/requests/machine-query.h"

#define INTERVAL_MS 500

struct GxTelemetryPoller {
    GxClient *client;
    const char *device; /* interned */
    GxTelemetryFunc received;
    gpointer data;
    guint request, timer;
};

static void ask(gpointer data);

/* The timer starts only when a request is done, so requests do not pile up at a slow runner. */
static void on_reply(const GxMessage *reply, gpointer data)
{
    GxTelemetryPoller *self = data;
    if (gx_message_is(reply, "telemetry") || gx_json_string(reply->body, "message", NULL)) {
        GxTelemetry now;
        gx_fields_read(gx_telemetry_fields, &now, reply->body);
        self->received(&now, self->data);
    }
    if (gx_message_is(reply, "done"))
        self->timer = g_timeout_add_once(INTERVAL_MS, ask, self);
}

static void ask(gpointer data)
{
    GxTelemetryPoller *self = data;
    self->timer = 0;
    self->request =
        gx_machine_query_device(self->client, "telemetry", self->device, on_reply, self);
}

GxTelemetryPoller *gx_telemetry_poller_start(GxClient *client, const char *device,
                                             GxTelemetryFunc received, gpointer data)
{
    GxTelemetryPoller *self = g_new(GxTelemetryPoller, 1);
    *self = (GxTelemetryPoller){client, g_intern_string(device), received, data};
    ask(self);
    return self;
}

void gx_telemetry_poller_free(GxTelemetryPoller *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    gx_client_forget(self->client, self->request);
    g_free(self);
}
