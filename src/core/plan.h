/* A job laid out for one machine: its points in running order, or what is wrong with it.
 * The window plans at every keystroke; the runner plans again before it runs anything. */
#pragma once

#include "core/job.h"
#include "core/machine.h"
#include "core/point.h"

#define GX_MAX_POINTS 2000

/* The first size of a series was asked for by name, so it may take this many budgets. */
#define GX_FIRST_SIZE_BUDGETS 30

typedef enum {
    GX_NOTE_REMARK,
    GX_NOTE_WARNING, /* it will run, and the result will be wrong */
    GX_NOTE_REFUSAL,
} GxSeverity;

typedef struct {
    GxSeverity severity;
    char *field; /* as for gx_job_set() */
    char *text;
} GxNote;

typedef struct {
    gint64 seed;
    double budget_s;
    double timeout_s; /* 0 for none */
} GxSettings;

extern const GxField gx_settings_fields[];

typedef struct {
    GArray *points;   /* GxPoint; empty when the job is refused */
    GPtrArray *notes; /* GxNote */
    GxSettings settings;
} GxPlan;

GxPlan *gx_plan_new(const GxJob *job, const GxMachine *machine);
void gx_plan_free(GxPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxPlan, gx_plan_free)

/* The first refusal, or NULL. */
const GxNote *gx_plan_refusal(const GxPlan *plan);

static inline const GxPoint *gx_plan_point(const GxPlan *plan, guint index)
{
    return &g_array_index(plan->points, GxPoint, index);
}
