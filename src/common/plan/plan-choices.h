/* Planning has two halves: plan-choices.c reads the job's texts, and plan.c combines them. */
#pragma once

#include "common/plan/plan.h"

/* What one operation of the job sweeps over. */
typedef struct {
    const GxOperation *operation;
    const GxVariant *own; /* the job's file, or NULL */
    GPtrArray *variants;
    GArray *sizes;                     /* GxShape */
    GArray *types;                     /* guint */
    GArray *values[GX_MAX_PARAMETERS]; /* GxValue */
} GxOperationChoices;

typedef struct {
    GArray *operations; /* GxOperationChoices */
    GPtrArray *devices;
    GArray *memories;       /* guint */
    GArray *blocks, *grids; /* GxShape; one of rank 0 when none was typed */
} GxChoices;

/* Reads every field, adding a refusal to the plan for each that is wrong. */
void gx_choices_read(GxChoices *choices, const GxJob *job, const GxMachine *machine, GxPlan *plan);
void gx_choices_clear(GxChoices *choices);

/* Takes `text`, which may be NULL. A note that is there already is not added again. */
void gx_plan_note(GxPlan *plan, GxSeverity severity, const char *field, char *text);

/* Turns an error, if there is one, into the field's refusal, and clears it. */
void gx_plan_refuse(GxPlan *plan, const char *field, GError **error);
