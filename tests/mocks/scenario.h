/* Describes the computer that the mock libraries imitate.
 *
 * GX_MOCK_GPUS is "stub", or the driver's version, then CAPABILITY:SMS for each card, and then any
 * traits: "12040 61:10 86:28 watchdog".
 *
 *   watchdog     the cards drive displays
 *   integrated   they share the host's memory
 *   complete     they report their caches and limits too, which are otherwise 0
 *   busy         another process has exclusive use of them
 *   loaded       other programs keep them 80% busy
 *   stuck        NVRTC takes a minute over the calibration's first file
 *   miscounting  their sums are wrong
 *   mismatched   the kernel module is of another version */
#pragma once

#include "engine/cuda/driver-api.h"

#define PROTOTYPE(required, result, name, parameters) result name parameters;
GX_CUDA_FUNCTIONS(PROTOTYPE)

#define CARD_BYTES ((size_t)2 << 30)

/* Returns the number at this index in GX_MOCK_GPUS, or 0 past the end. */
static inline int number(int index)
{
    char *at = getenv("GX_MOCK_GPUS");
    long value = 0;
    for (int i = 0; at && i <= index; i++)
        value = *at ? strtol(at + (*at == ':'), &at, 10) : 0;
    return (int)value;
}

static inline int capability_of(int device)
{
    return number(1 + 2 * device);
}

static inline gboolean has_trait(const char *trait)
{
    const char *scenario = getenv("GX_MOCK_GPUS");
    return scenario && strstr(scenario, trait);
}
