/* Sends a point's output to the runner as a benchmark produces it: curves, arrays and previews. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/benchmark.h"

/* `job` is the runner's message, whose "fetch" lists the arrays to send back. */
typedef struct {
    GxChannel *channel;
    const GxMessage *job;
} GxOutputSender;

/* Returns the callbacks for gx_benchmark_new(). `sender` must outlive the benchmark. */
GxBenchmarkListener gx_output_sender_listener(GxOutputSender *sender);
