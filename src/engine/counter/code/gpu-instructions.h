/* Says which of a GPU's instructions a GIMPLE statement would become. */
#pragma once

#include "common/estimate/launch-counts.h"
#include "engine/counter/code/unrolling.h"

/* Stands for a GxCount or a GxPathStep where there is none. */
#define GX_NOTHING (-1)

typedef enum {
    GX_EFFECT_NONE,
    GX_EFFECT_TEST,    /* the accesses under this condition wait for it */
    GX_EFFECT_BRANCH,  /* nothing after it starts before it has ended */
    GX_EFFECT_BARRIER, /* of the whole block */
    GX_EFFECT_UPDATE,  /* it changes only a part of its result, which is a variable */
    GX_EFFECT_UNTIMED, /* the model cannot tell how long it takes */
} GxInstructionEffect;

/* Some instructions of one kind. A statement that needs none still passes its operands on. */
typedef struct {
    int count; /* GxCount */
    int step;  /* GxPathStep */
    /* How many for each execution of the statement. It has a fraction where unrolling makes one
     * instruction serve several iterations. */
    float amount;
    GxInstructionEffect effect;
    int result, first_operand, n_operands, other_operand; /* as in the statement; -1 for none */
    const char *name;
    int line; /* an index into the code's lines, which the caller sets */
} GxInstruction;

/* Returns a flag for each value: whether it is an array that cannot be kept in registers, because
 * an index into it is not constant. The caller frees the result. */
gboolean *gx_gpu_instructions_find_local_memory(const GxUnrolling *unrolling);

/* Appends the statement's instructions to `instructions`. An access that has a hook gets none. */
void gx_gpu_instructions_add(const GxUnrolling *unrolling, const gboolean *is_in_local_memory,
                             const GxGimpleStatement *statement, GArray *instructions);
