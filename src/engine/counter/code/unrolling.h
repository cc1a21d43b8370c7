/* Works out what NVIDIA's compiler would do with the loops, which g++ has left as they are: how far
 * it unrolls each, and which values become constants or are computed once for many iterations. */
#pragma once

#include "engine/counter/code/control-flow.h"

/* Each mask has a bit for each depth of the loops around the value's definition. */
typedef struct {
    guint32 varies;    /* it changes from one iteration to the next, */
    guint32 strided;   /* by a step that is known only at run time, */
    guint32 irregular; /* or not by equal steps */
    guint32 wrapping;  /* its step is such that the number of iterations cannot be computed */
    gboolean is_known; /* it follows from literals and the counters of loops of fixed length */
    gboolean is_from_atomic; /* it follows from what an atomic has returned */
    gboolean is_uniform;     /* it is the same in all the threads of a block */
} GxValueTraits;

typedef struct {
    int trips;               /* 0 unless the number is fixed and small */
    int factor;              /* how many iterations become one */
    gboolean is_complete;    /* no loop remains */
    int n_counted_exits;     /* whose tests move by equal steps */
    gboolean is_unused;      /* it computes nothing that is used, so the compiler removes it */
    gboolean ends_by_atomic; /* what an atomic in it returns decides when it ends */
} GxLoopUnrolling;

typedef struct {
    const GxGimple *gimple;
    const GxControlFlow *flow;
    GxValueTraits *values;
    GxLoopUnrolling *loops;
} GxUnrolling;

/* `has_pragmas` says whether the source asks for unrolling anywhere. */
GxUnrolling *gx_unrolling_new(const GxGimple *gimple, const GxControlFlow *flow,
                              gboolean has_pragmas);
void gx_unrolling_free(GxUnrolling *unrolling);

/* Returns the traits of a value where `block` uses it, or of all of a statement's operands. */
GxValueTraits gx_unrolling_value(const GxUnrolling *unrolling, int value, int block);
GxValueTraits gx_unrolling_operands(const GxUnrolling *unrolling,
                                    const GxGimpleStatement *statement);

/* Returns whether such a value is a constant in `block` once the loops are unrolled. */
gboolean gx_unrolling_is_constant(const GxUnrolling *unrolling, GxValueTraits traits, int block);

/* Returns the share of a statement's executions in `block` that remain after unrolling, if it must
 * be repeated only in the loops whose bits are in `repeated`. */
double gx_unrolling_share(const GxUnrolling *unrolling, guint32 repeated, int block);
