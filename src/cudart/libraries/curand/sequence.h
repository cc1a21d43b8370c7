/* The numbers of a generator of cuRAND's host API, in the order in which cuRAND stores them. It
 * takes them in turn from many subsequences, since a GPU's threads draw them. */
#pragma once

#include <glib.h>

typedef enum {
    GX_RANDOM_XORWOW,
    GX_RANDOM_MRG32K3A,
    GX_RANDOM_PHILOX,
} GxRandomAlgorithm;

typedef enum {
    GX_RANDOM_BITS,
    GX_RANDOM_UNIFORM,
    GX_RANDOM_NORMAL,
    GX_RANDOM_LOG_NORMAL,
} GxRandomDistribution;

/* What one call asks for. */
typedef struct {
    GxRandomDistribution distribution;
    gboolean is_double;
    double mean, deviation;
    void *out;
    gsize count;
} GxRandomDraw;

typedef struct GxRandomSequence GxRandomSequence;

/* The sequence is counted by references. `is_legacy` asks for CURAND_ORDERING_PSEUDO_LEGACY. */
GxRandomSequence *gx_random_sequence_new(GxRandomAlgorithm algorithm, gboolean is_legacy,
                                         guint64 seed, guint64 offset);
GxRandomSequence *gx_random_sequence_ref(GxRandomSequence *sequence);
void gx_random_sequence_unref(GxRandomSequence *sequence);

/* Returns the offset that the sequence has reached. */
guint64 gx_random_sequence_position(const GxRandomSequence *sequence);

/* Returns whether the algorithm makes this distribution's numbers in pairs, so that their count
 * must be even. */
gboolean gx_random_needs_pairs(GxRandomAlgorithm algorithm, GxRandomDistribution distribution);

/* Stores the sequence's next numbers. */
void gx_random_sequence_draw(GxRandomSequence *sequence, const GxRandomDraw *draw);
