/* The kinds of instruction that the performance model tells apart. A library function, such as
 * expf(), counts as one instruction of its own kind, and costs what the whole call costs. */
#pragma once

#include <glib.h>

typedef enum {
    GX_INSTRUCTION_INTEGER, /* an addition, a shift, logic, a comparison or a selection */
    GX_INSTRUCTION_INTEGER_MULTIPLY,
    GX_INSTRUCTION_INTEGER_DIVIDE,   /* of 32 bits, by a variable; also a remainder */
    GX_INSTRUCTION_INTEGER_DIVIDE64, /* of 64 bits, with operands that fit in 32 */
    GX_INSTRUCTION_BRANCH,           /* a branch alone, without its comparison */
    GX_INSTRUCTION_CONVERT,          /* from a float to an integer */
    GX_INSTRUCTION_SPECIAL,          /* one of the special function unit, such as in rsqrtf() */
    GX_INSTRUCTION_F32,              /* an addition, a multiplication or a multiply-add */
    GX_INSTRUCTION_F32_DIVIDE,
    GX_INSTRUCTION_F32_SQRT,
    GX_INSTRUCTION_F32_EXP,
    GX_INSTRUCTION_F32_LOG,
    GX_INSTRUCTION_F32_SIN,
    GX_INSTRUCTION_F32_TAN,
    GX_INSTRUCTION_F32_TANH,
    GX_INSTRUCTION_F32_POW,
    GX_INSTRUCTION_F64,
    GX_INSTRUCTION_F64_CONVERT, /* between a double and a float */
    GX_INSTRUCTION_F64_DIVIDE,
    GX_INSTRUCTION_F64_SQRT,
    GX_INSTRUCTION_F64_EXP,
    GX_INSTRUCTION_F64_LOG,
    GX_INSTRUCTION_F64_SIN,
    GX_INSTRUCTION_F64_TAN,
    GX_INSTRUCTION_F64_TANH,
    GX_INSTRUCTION_F64_POW,
    GX_N_INSTRUCTION_KINDS,
} GxInstructionKind;

/* The groups in which a student is shown the arithmetic. */
typedef enum {
    GX_ARITHMETIC_INTEGER, /* with the branches */
    GX_ARITHMETIC_F32,
    GX_ARITHMETIC_F64,
    GX_ARITHMETIC_DIVISION,  /* of any type, with square roots */
    GX_ARITHMETIC_FUNCTIONS, /* the maths library's, and conversions */
    GX_N_ARITHMETIC_GROUPS,
} GxArithmeticGroup;

typedef struct {
    const char *name; /* in JSON */
    GxArithmeticGroup group;
    gboolean is_f64; /* it is limited by the units for doubles */
} GxInstructionInfo;

extern const GxInstructionInfo gx_instruction_kinds[GX_N_INSTRUCTION_KINDS];

/* The groups' names in JSON, ending with NULL. */
extern const char *const gx_arithmetic_group_names[];
