/* An estimate: how long a variant would take on a card, and why. The performance model computes it,
 * so it must never be shown as a measurement. A number that does not apply is NAN. */
#pragma once

#include "common/device/instruction-kind.h"
#include "common/device/occupancy.h"
#include "common/job/timeline.h"

/* What can limit a variant. Each term is the time that it would take if nothing else did. The terms
 * overlap, so the estimate is more than the largest, and less than their sum. */
typedef enum {
    GX_TERM_LAUNCH,
    GX_TERM_BLOCK_RATE,
    GX_TERM_DRAM,
    GX_TERM_L2,
    GX_TERM_L1_SHARED,
    GX_TERM_ARITHMETIC,
    GX_TERM_ATOMICS,
    GX_TERM_LATENCY,
    GX_TERM_BUS, /* the copies, mapped accesses and migrations that the variant's time includes */
    GX_N_TERMS,
} GxTerm;

typedef enum {
    GX_METHOD_MODEL,      /* from counting what the kernels do */
    GX_METHOD_RECORDING,  /* for a library: from its recorded times on this card */
    GX_METHOD_EFFICIENCY, /* for a library: from the share of the peak that it reached on another */
} GxEstimateMethod;

/* The figures behind the terms, for the kernel that takes the most time. */
typedef struct {
    double launches; /* of the whole variant */
    double blocks, threads_per_block;
    double busy_blocks; /* the others end at once */
    double registers;   /* for each thread */
    gboolean are_registers_guessed;
    double blocks_per_sm;             /* that an SM can hold */
    GxOccupancyLimit occupancy_limit; /* the resource that allows no more */
    double occupancy;                 /* the active share of the card's warps, from 0 to 1 */
    double waves;
    double active_lanes;         /* the mean in an instruction, up to 32 */
    double dram_bytes, l2_bytes; /* that one launch moves */
    double bytes_used;           /* the share of its global sectors' bytes that a request needs */
    double bank_conflicts;       /* its shared wavefronts, divided by the fewest possible */
    double shared_share;         /* of GX_TERM_L1_SHARED: shared memory and shuffles, not L1 */
    double same_address_atomics; /* in one launch, at the busiest address; 0 if that is no limit */
    double memory_wait_share;    /* of GX_TERM_LATENCY: waiting for global memory */
    double barrier_wait_share;   /* of GX_TERM_LATENCY: passing barriers */
    double arithmetic_shares[GX_N_ARITHMETIC_GROUPS]; /* of GX_TERM_ARITHMETIC */

    /* The sums over all the variant's launches, which go with its terms. */
    double all_blocks, all_dram_bytes, all_l2_bytes, all_same_address_atomics;

    double distinct_bytes;         /* of global memory that one launch reads, plus that it writes */
    double requested_bytes;        /* that its lanes load and store there, with every repeat */
    double sectors, least_sectors; /* the mean in a global request, and the fewest possible */
    double bytes_per_lane;         /* the mean in a global load or store, up to 16 */
    double shared_bytes;           /* for each block */
    double shuffle_share;          /* of GX_TERM_L1_SHARED; a part of `shared_share` */
    double texture_share;          /* of GX_TERM_L1_SHARED: textures and constant memory */
    double shared_atomic_share;    /* of the term that has them: atomics in shared memory */
} GxEstimateDetails;

/* A source line's part in the time. */
typedef struct {
    char *file;
    gint64 line;
    double share; /* from 0 to 1; what the lines leave is for launching and starting blocks */
    GxTerm limit; /* the term to which most of that is due */
} GxLineShare;

typedef struct {
    double ms, low_ms, high_ms; /* what `compute_ms` would be, and its likely range */
    double terms[GX_N_TERMS];   /* in milliseconds; 0 for one that plays no part */
    gboolean is_calibrated;     /* if not, the card is known only by its specifications */
    GxEstimateMethod method;
    /* What the result's members of these names would be. */
    double upload_ms, download_ms;
    double unsynchronised_ms, warm_ms;
    GxSpan timeline[GX_MAX_SPANS];
    guint n_spans;
    GxEstimateDetails details;
    GArray *lines; /* GxLineShare, in the order of the source */
} GxEstimate;

/* Returns an estimate whose terms are 0, and whose other numbers are NAN. */
GxEstimate *gx_estimate_new(void);
GxEstimate *gx_estimate_ref(GxEstimate *estimate);
void gx_estimate_unref(GxEstimate *estimate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxEstimate, gx_estimate_unref)

/* Returns the largest term. */
GxTerm gx_estimate_limit(const GxEstimate *estimate);

/* Returns the term's name in JSON. */
const char *gx_term_name(GxTerm term);

/* Sets the member "estimate" of `object`; to null if `estimate` is NULL. */
void gx_estimate_write(const GxEstimate *estimate, JsonObject *object);

/* Sets `estimate` to a new one from that member, or to NULL if there is none. Returns FALSE if the
 * member is damaged. */
gboolean gx_estimate_read(GxEstimate **estimate, JsonObject *object);
