/* One of the runner's questions about a snapshot, in the process that answers it. That process ends
 * with the answer, so nothing is freed. */
#pragma once

#include "common/cxx/kernel-signature.h"
#include "common/protocol/channel.h"
#include "cudart/inspect/snapshot-launch.h"

typedef struct {
    const GxSnapshotLaunch *launch;
    GxChannel *runner;
    const GxMessage *message;
    /* The parameters whose types are known, and then the device variables; or NULL. */
    GxSignature *signature;
} GxSnapshotQuestion;

/* Sets `signature` from the message, if that has one. */
gboolean gx_snapshot_question_read(GxSnapshotQuestion *question, GError **error);

/* Sends a whole message, even if the question is cancelled meanwhile. */
void gx_snapshot_question_send(const GxSnapshotQuestion *question, GxMessage *message);

/* Copies the launch's value of a parameter, of so many bytes. Returns FALSE if it has none. */
gboolean gx_snapshot_question_value(const GxSnapshotQuestion *question, const GxKernelParam *param,
                                    void *value, gsize bytes);
