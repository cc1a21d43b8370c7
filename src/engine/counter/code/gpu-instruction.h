/* Some of a GPU's instructions, which stand for one GIMPLE statement or for a part of it. */
#pragma once

#include "common/estimate/launch-counts.h"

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
} GxGpuInstruction;
