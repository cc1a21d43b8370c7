/* The first half of planning: parses each of a job's fields into the list of values that it sweeps
 * over. plan.c then combines the lists into points. */
#pragma once

#include "common/device/machine.h"
#include "common/plan/run-settings.h"

/* What one operation of the job sweeps over. */
typedef struct {
    const GxOperation *operation;
    const GxVariant *user_file; /* the variant that runs the job's file, or NULL */
    GPtrArray *variants;
    GArray *sizes;                     /* GxShape */
    GArray *types;                     /* GxType */
    GArray *values[GX_MAX_PARAMETERS]; /* GxValue */
} GxOperationSweeps;

typedef struct {
    GArray *operations; /* GxOperationSweeps */
    GPtrArray *devices;
    GArray *memories;       /* GxMemory */
    GArray *blocks, *grids; /* GxShape; one of rank 0 when none was typed */
    GxRunSettings settings;
} GxSweeps;

/* Fills `choices`, and adds a refusal to `notes` for each field that is wrong. */
void gx_sweeps_read(GxSweeps *sweeps, const GxJob *job, const GxMachine *machine, GPtrArray *notes);
void gx_sweeps_clear(GxSweeps *sweeps);
