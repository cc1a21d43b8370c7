/* Sends the runner what a bench tells of a point's output: curves, arrays and previews. */
#pragma once

#include "core/channel.h"
#include "worker/bench.h"

/* `job` is the runner's message, whose "fetch" lists the arrays to send back. */
typedef struct {
    GxChannel *channel;
    const GxMessage *job;
} GxOutbox;

/* The outbox must outlast the bench. */
GxBenchListener gx_outbox_listener(GxOutbox *outbox);
