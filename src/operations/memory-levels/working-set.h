/* The layout of the working set, which all the files of `memory-levels` share.
 *
 * It is whole lines of 32-bit words. Two chains run through it, each of which visits all of its
 * nodes before it returns to the first. A node holds the index of the next one's word. The GPU's
 * chain has a node in every 128 bytes and the CPU's in every 64, as those are their cache lines. */
#pragma once

#include "common/job/point.h"
#include "operations/memory-levels/levels-variants.h"

#define GX_LINE_WORDS 32

/* The output's elements. */
enum {
    GX_OUT_ADVANCE, /* the words from where a chase began forward to where it ended; or 0 */
    GX_OUT_SUM,     /* of the words that were read outside a chase, modulo 2³² */
};

typedef struct {
    guint64 first;   /* the first node's word */
    guint64 spacing; /* the words from one node to its neighbour in memory */
    guint64 stride;  /* the words from one node to the next in the chain, modulo the array */
} GxChain;

static inline guint64 gx_working_set_words(const GxPoint *point)
{
    return ((point->size.n[0] - 1) / (4 * (guint64)GX_LINE_WORDS) + 1) * GX_LINE_WORDS;
}

static inline guint64 gx_working_set_cpu_laps(const GxPoint *point)
{
    return (GX_CPU_SWEEP_BYTES - 1) / (4 * gx_working_set_words(point)) + 1;
}

/* Returns the CPU's chain or the GPU's. */
GxChain gx_working_set_chain(const GxPoint *point, gboolean of_cpu);
