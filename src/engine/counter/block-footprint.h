/* Follows which parts of global memory a block uses, how soon it uses them again, and which of them
 * its neighbours use too. The model works out from that what the caches of any card would hold. */
#pragma once

#include "engine/counter/thread-logs.h"

/* The part of one request that lies in one cache line. */
typedef struct {
    gint64 line;   /* its location, divided by GX_LINE_BYTES */
    guint32 words; /* a bit for each four bytes */
} GxLineUse;

/* Returns a bit for each sector that has one of these words. */
static inline unsigned gx_sectors_of(guint32 words)
{
    return (words & 0xff ? 1 : 0) | (words & 0xff00 ? 2 : 0) | (words & 0xff0000 ? 4 : 0) |
           (words >> 24 ? 8 : 0);
}

/* `bytes` is at most 16. */
static inline guint32 gx_words_of(gint64 location, int bytes)
{
    return ((1U << (bytes + 3) / 4) - 1) << location % GX_LINE_BYTES / 4;
}

typedef struct {
    int new_sectors;      /* that the block had not used in this way before */
    gboolean has_arrived; /* all its sectors were first used some time ago */
} GxLineHistory;

typedef struct GxBlockFootprint GxBlockFootprint;

GxBlockFootprint *gx_block_footprint_new(const GxCountedKernel *kernel);
void gx_block_footprint_free(GxBlockFootprint *footprint);

/* Forgets the last block's lines, but keeps the sums. */
void gx_block_footprint_begin(GxBlockFootprint *footprint);

/* Call it before a request, with the time at which that begins, in typical cycles. */
void gx_block_footprint_set_time(GxBlockFootprint *footprint, double cycles);

GxLineHistory gx_block_footprint_use(GxBlockFootprint *footprint, GxLineUse use, gboolean is_write,
                                     double weight);

void gx_block_footprint_add_atomics(GxBlockFootprint *footprint, gint64 line, double turns);

/* Adds the block to the sums. */
void gx_block_footprint_end(GxBlockFootprint *footprint);

/* Compares the last block with its neighbour along an axis, whose threads have just been logged. */
void gx_block_footprint_compare(GxBlockFootprint *footprint, const GxThreadLogs *neighbour,
                                guint threads, int axis);

/* Returns after how many blocks along x the addresses in an array of which little is used would run
 * off its end; or 0 if there is no such array. The second function then compares the last block
 * with one that is so far away. */
guint64 gx_block_footprint_period(const GxBlockFootprint *footprint);
void gx_block_footprint_compare_period(GxBlockFootprint *footprint, const GxThreadLogs *other,
                                       guint threads);

/* Sets the arrays and the reuse times of `counts`. The sums are multiplied by `scale`. */
void gx_block_footprint_report(const GxBlockFootprint *footprint, double scale,
                               GxLaunchCounts *counts);
