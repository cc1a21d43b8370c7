/* A plan is a job laid out for one machine: its points in running order, or notes that say what is
 * wrong with it. The window plans at every keystroke, and the runner plans again before it runs
 * anything. */
#pragma once

#include "common/device/machine.h"
#include "common/job/point.h"
#include "common/plan/plan-notes.h"
#include "common/plan/run-settings.h"

#define GX_MAX_POINTS 2000

/* A point is skipped if it is predicted to take longer than the budget. The first size of a series
 * may take this many times the budget, because the user asked for it explicitly. */
#define GX_FIRST_SIZE_BUDGETS 30

typedef struct {
    GArray *points;   /* GxPoint; empty when the job is refused */
    GPtrArray *notes; /* GxPlanNote */
    GxRunSettings settings;
} GxPlan;

/* Never returns NULL: an invalid job gives a plan with a refusal among its notes. */
GxPlan *gx_plan_new(const GxJob *job, const GxMachine *machine);
void gx_plan_free(GxPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxPlan, gx_plan_free)

/* Returns the first refusal, or NULL. It belongs to the plan. */
const GxPlanNote *gx_plan_refusal(const GxPlan *plan);

static inline const GxPoint *gx_plan_point(const GxPlan *plan, guint index)
{
    return &g_array_index(plan->points, GxPoint, index);
}
