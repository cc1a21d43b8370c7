/* The computer that the stand-ins make out to be.
 *
 * GX_STAND_IN is "stub", or the driver's version, then CAPABILITY:SMS for each card, and then any
 * traits: "12040 61:10 86:28 watchdog".
 *
 *   watchdog     the cards drive displays
 *   integrated   they share the host's memory
 *   busy         another process has them to itself
 *   miscounting  their sums are wrong
 *   mismatched   the kernel module is of another version */
#pragma once

#include "backend/cuda/driver.h"

#define PROTOTYPE(required, result, name, parameters) result name parameters;
GX_CUDA_FUNCTIONS(PROTOTYPE)

#define CARD_BYTES ((size_t)2 << 30)

/* The numbers in GX_STAND_IN, counted from 0; 0 past the end. */
static inline int number(int index)
{
    char *at = getenv("GX_STAND_IN");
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
    const char *scenario = getenv("GX_STAND_IN");
    return scenario && strstr(scenario, trait);
}
