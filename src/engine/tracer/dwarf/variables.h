/* The variables of a traced module, as its debugging information declares them: each function's
 * local ones, and those with a fixed address (`__constant__`, `__device__` and `static`). */
#pragma once

#include "engine/tracer/dwarf/symbols.h"

#define GX_MAX_DIMENSIONS 12

/* What a variable's offset is counted from. */
typedef enum {
    GX_BASE_CALL_FRAME, /* the caller's stack pointer at the call */
    GX_BASE_FRAME_POINTER,
    GX_BASE_STACK_POINTER,
    GX_N_STACK_BASES,
    GX_BASE_MODULE = GX_N_STACK_BASES,
} GxAddressBase;

/* One pair of brackets in the declaration of a variable, or of one of its members. */
typedef struct {
    gint64 extent, stride;
    guint rank; /* of the array that it indexes: 2 for the first of [4][3], 1 for the second */
} GxDimension;

/* A variable's type and location. */
typedef struct {
    GxTracedArray array; /* its name and shape; the rank is 0 if the variable is no array */
    guint number;        /* its index in the list of all */
    const char *file;
    int line;

    GxAddressBase base;
    gintptr offset;
    gsize bytes;
    guintptr scope_start, scope_end; /* the instructions at which a local variable exists */

    /* The variable's own dimensions come first, and then those of its members. */
    GxDimension dimensions[GX_MAX_DIMENSIONS];
    guint n_dimensions, n_own_dimensions;

    gboolean is_user_code; /* otherwise the prelude or the compiler declares it */
    gboolean is_const, is_parameter;
    gboolean is_pointer, is_struct; /* for an array, these describe its elements */
} GxVariableInfo;

typedef struct {
    guintptr start, end; /* its instructions */
    GPtrArray *locals;   /* GxVariableInfo, with those of the functions that are inlined into it */
    gboolean has_user_locals;
} GxFunctionInfo;

typedef struct {
    GPtrArray *all;     /* GxVariableInfo */
    GPtrArray *statics; /* the user's variables that have a fixed address */
    GArray *functions;  /* GxFunctionInfo */
} GxVariables;

/* The result must be freed before `symbols` is. */
GxVariables *gx_variables_new(const GxSymbols *symbols);
void gx_variables_free(GxVariables *variables);

/* Returns the function that contains the instruction, or NULL. It belongs to `variables`. */
const GxFunctionInfo *gx_variables_function_at(const GxVariables *variables, guintptr pc);
