/* The layout of the working set, which all the files of `memory-levels` share.
 *
 * It is whole lines of 32-bit words. Two chains run through it, each of which visits all of its
 * nodes before it returns to the first. A node holds the index of the next one's word. The GPU's
 * nodes are the first word of every 128 bytes, and the CPU's the second word of every 64 bytes, as
 * those are their cache lines. */
#pragma once

#include "common/job/point.h"
#include "operations/memory-levels/levels-variants.h"

#define GX_LINE_WORDS 32
#define GX_CPU_LINE_WORDS 16

/* The output's elements. One that a variant has no use for is 0. */
enum {
    GX_OUT_END,                /* the word at which a chase ended */
    GX_OUT_SUM,                /* of the words that were read outside a chase, modulo 2³² */
    GX_OUT_START = GX_OUT_SUM, /* in its place: the word at which the CPU's chase began */
};

static inline guint64 gx_working_set_words(const GxPoint *point)
{
    return ((point->size.n[0] - 1) / (4 * (guint64)GX_LINE_WORDS) + 1) * GX_LINE_WORDS;
}

static inline guint64 gx_working_set_cpu_laps(const GxPoint *point)
{
    return (GX_CPU_SWEEP_BYTES - 1) / (4 * gx_working_set_words(point)) + 1;
}

/* Returns the word of one of the CPU's nodes, whatever `word` is. A node's own word gives itself.
 */
static inline guint64 gx_working_set_cpu_node(guint64 word, guint64 words)
{
    return word % words / GX_CPU_LINE_WORDS * GX_CPU_LINE_WORDS + 1;
}
