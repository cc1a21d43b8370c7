/* Sends a point's output to the runner as a benchmark produces it: curves, arrays and previews. */
#pragma once

#include "core/channel.h"
#include "worker/bench.h"

/* `job` is the runner's message, whose "fetch" lists the arrays to send back. */
typedef struct {
    GxChannel *channel;
    const GxMessage *job;
} GxOutbox;

/* Returns the callbacks for gx_bench_new(). `sender` must outlive the benchmark. */
GxBenchListener gx_outbox_listener(GxOutbox *outbox);
