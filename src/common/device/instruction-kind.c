#include "common/device/instruction-kind.h"

#define ROW(kind, name, group, is_f64)                                                             \
    [GX_INSTRUCTION_##kind] = {name, GX_ARITHMETIC_##group, is_f64}

const GxInstructionInfo gx_instruction_kinds[GX_N_INSTRUCTION_KINDS] = {
    ROW(INTEGER, "integer", INTEGER, FALSE),
    ROW(INTEGER_MULTIPLY, "integer-multiply", INTEGER, FALSE),
    ROW(INTEGER_DIVIDE, "integer-divide", DIVISION, FALSE),
    ROW(INTEGER_DIVIDE64, "integer-divide-64", DIVISION, FALSE),
    ROW(BRANCH, "branch", INTEGER, FALSE),
    ROW(CONVERT, "convert", FUNCTIONS, FALSE),
    ROW(SPECIAL, "special", FUNCTIONS, FALSE),
    ROW(F32, "f32", F32, FALSE),
    ROW(F32_DIVIDE, "f32-divide", DIVISION, FALSE),
    ROW(F32_SQRT, "f32-sqrt", DIVISION, FALSE),
    ROW(F32_EXP, "f32-exp", FUNCTIONS, FALSE),
    ROW(F32_LOG, "f32-log", FUNCTIONS, FALSE),
    ROW(F32_SIN, "f32-sin", FUNCTIONS, FALSE),
    ROW(F32_TAN, "f32-tan", FUNCTIONS, FALSE),
    ROW(F32_TANH, "f32-tanh", FUNCTIONS, FALSE),
    ROW(F32_POW, "f32-pow", FUNCTIONS, FALSE),
    ROW(F64, "f64", F64, TRUE),
    ROW(F64_CONVERT, "f64-convert", F64, TRUE),
    ROW(F64_DIVIDE, "f64-divide", DIVISION, TRUE),
    ROW(F64_SQRT, "f64-sqrt", DIVISION, TRUE),
    ROW(F64_EXP, "f64-exp", FUNCTIONS, TRUE),
    ROW(F64_LOG, "f64-log", FUNCTIONS, TRUE),
    ROW(F64_SIN, "f64-sin", FUNCTIONS, TRUE),
    ROW(F64_TAN, "f64-tan", FUNCTIONS, TRUE),
    ROW(F64_TANH, "f64-tanh", FUNCTIONS, TRUE),
    ROW(F64_POW, "f64-pow", FUNCTIONS, TRUE),
};

const char *const gx_arithmetic_group_names[] = {"integer",  "f32",       "f64",
                                                 "division", "functions", NULL};
