#include "cudart/base/session.h"

#include "common/util/error.h"

#include <unistd.h>

GxLoaderSession gx_session;

gboolean gx_session_start(GError **error)
{
    gx_session.runner = gx_channel_new_for_socket(GX_LOADER_CHANNEL_FD, error);
    gx_session.start =
        gx_session.runner ? gx_channel_receive(gx_session.runner, NULL, error) : NULL;
    if (!gx_session.start)
        return FALSE;
    JsonObject *body = gx_session.start->body;
    gx_session.device = gx_device_from_json(gx_json_object(body, "device"));
    gx_session.n_gpus = (int)gx_json_int(body, "gpus", 1);
    gx_session.inspects = !gx_json_flag(body, "no_inspect");
    return TRUE;
}

void gx_session_send(GxMessage *message)
{
    if (!gx_channel_send(gx_session.runner, message, NULL, NULL))
        _exit(1);
}

GxMessage *gx_session_ask(GxMessage *question)
{
    static GMutex mutex;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    gx_session_send(question);
    GxMessage *answer = gx_channel_receive(gx_session.runner, NULL, NULL);
    if (!answer)
        _exit(1);
    return answer;
}
