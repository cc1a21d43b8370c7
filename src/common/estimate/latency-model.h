/* Works out how long a block takes if it never has to wait for a busy unit: the time of its
 * critical path on this card. */
#pragma once

#include "common/estimate/throughput-model.h"

typedef struct {
    double cycles;
    double memory_cycles, barrier_cycles; /* parts of that */
} GxBlockLatency;

/* `costs` are those of a whole block. */
GxBlockLatency gx_latency_model(const GxModelledLaunch *launch, const GxUnitCosts *costs);
