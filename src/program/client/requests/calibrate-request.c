#include "program/client/requests/calibrate-request.h"

#include "common/device/profile.h"
#include "program/client/requests/machine-query.h"

#include <glib/gi18n.h>

static void replace_text(char **text, JsonObject *object, const char *key)
{
    g_free(*text);
    *text = g_strdup(gx_json_string(object, key, NULL));
}

static void read_progress(GxCalibrateRequest *self, JsonObject *body)
{
    double fraction =
        (double)gx_json_int(body, "step", 0) / (double)MAX(gx_json_int(body, "steps", 1), 1);
    self->fraction = CLAMP(fraction, 0, 1);
    replace_text(&self->activity, body, "text");
}

static void read_profile(GxCalibrateRequest *self, JsonObject *body)
{
    g_clear_pointer(&self->profile, gx_device_free);
    self->profile = gx_profile_from_json(gx_json_object(body, "profile"), "calibrated", NULL);
    self->is_steady = gx_json_flag(body, "steady");
    replace_text(&self->warning, body, "warning");
}

static void read_done(GxCalibrateRequest *self, const GxMessage *done)
{
    self->outcome = gx_outcome_of(done);
    replace_text(&self->message, done->body, "message");
    if (self->outcome == GX_OUTCOME_FINISHED && !(self->profile && self->profile->rates)) {
        self->outcome = GX_OUTCOME_FAILED;
        g_free(self->message);
        self->message = g_strdup(_("The runner sent no valid profile."));
    }
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    GxCalibrateRequest *self = data;
    if (gx_message_is(reply, "profile")) {
        read_profile(self, reply->body);
        return;
    }
    if (gx_message_is(reply, "done"))
        read_done(self, reply);
    else if (gx_message_is(reply, "progress"))
        read_progress(self, reply->body);
    self->changed(self, self->data);
}

GxCalibrateRequest *gx_calibrate_request_start(GxClient *client, const char *device,
                                               GxCalibrateRequestFunc changed, gpointer data)
{
    GxCalibrateRequest *self = g_new(GxCalibrateRequest, 1);
    *self = (GxCalibrateRequest){
        .outcome = GX_OUTCOME_RUNNING, .client = client, .changed = changed, .data = data};
    self->id = gx_machine_query_device(client, "calibrate", device, on_reply, self);
    return self;
}

void gx_calibrate_request_stop(GxCalibrateRequest *self)
{
    if (self->outcome == GX_OUTCOME_RUNNING)
        gx_client_cancel(self->client, self->id);
}

void gx_calibrate_request_free(GxCalibrateRequest *self)
{
    gx_calibrate_request_stop(self);
    gx_client_forget(self->client, self->id);
    g_clear_pointer(&self->profile, gx_device_free);
    g_free(self->message);
    g_free(self->activity);
    g_free(self->warning);
    g_free(self);
}
