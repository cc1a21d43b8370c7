#include "cudart/inspect/snapshot-question.h"

#include <signal.h>

gboolean gx_snapshot_question_read(GxSnapshotQuestion *question, GError **error)
{
    JsonObject *json = gx_json_object(question->message->body, "signature");
    question->signature = json ? gx_signature_from_json(json, error) : NULL;
    return !json || question->signature;
}

void gx_snapshot_question_send(const GxSnapshotQuestion *question, GxMessage *message)
{
    sigset_t ending, before;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &ending, &before);
    gx_channel_send(question->runner, message, NULL, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

gboolean gx_snapshot_question_value(const GxSnapshotQuestion *question, const GxKernelParam *param,
                                    void *value, gsize bytes)
{
    const GxCudaKernel *kernel = question->launch->kernel;
    const GArray *offsets = question->signature->offsets;
    guint index = offsets->len;
    while (index > 0 && g_array_index(offsets, guint, index - 1) > param->offset)
        index--;
    if (index-- == 0 || index >= kernel->n_parameters || gx_param_is_variable(param))
        return FALSE;
    gsize offset = param->offset - g_array_index(offsets, guint, index);
    if (offset + bytes > kernel->parameters[index].size)
        return FALSE;
    memcpy(value, (const char *)question->launch->arguments[index] + offset, bytes);
    return TRUE;
}
