/* Finds the loops in GIMPLE, and puts the blocks into the order in which the lanes of a warp come
 * together again: a block after all that lead to it, and each loop's blocks next to each other. */
#pragma once

#include "engine/counter/code/gimple.h"

/* Loops inside more loops than this are taken as part of the one around them. */
#define GX_MAX_LOOP_DEPTH 30

typedef struct {
    int header;
    int parent;      /* a loop, or -1 */
    int depth;       /* 0 for an outermost loop */
    int first, last; /* its blocks' positions in the order */
    int n_exits;
} GxNaturalLoop;

typedef struct {
    GArray *order; /* int: the blocks that can be reached, of the source's functions */
    GArray *loops; /* GxNaturalLoop; a loop comes before those inside it */
    /* For each block: */
    int *position; /* in the order, or -1 */
    int *loop;     /* the innermost, or -1 */
    int *n_predecessors;
} GxControlFlow;

#define GX_LOOP_AT(flow, i) (&g_array_index((flow)->loops, GxNaturalLoop, i))
#define GX_ORDERED_BLOCK(flow, position) g_array_index((flow)->order, int, position)

GxControlFlow *gx_control_flow_new(const GxGimple *gimple);
void gx_control_flow_free(GxControlFlow *flow);

/* Returns whether the block is in the loop, or in one inside it. */
gboolean gx_control_flow_contains(const GxControlFlow *flow, int loop, int block);

/* Returns which of the block's two successors leaves its innermost loop, or -1 unless just one
 * does. */
int gx_control_flow_exit(const GxControlFlow *flow, const GxGimple *gimple, int block);
