/* Estimates how long a point will take from the smaller sizes of its series that have run, so that
 * a point over the time budget can be skipped.
 *
 * `costs_ms` has an entry for each point of the plan: the measured or estimated time of one
 * invocation, or 0. */
#pragma once

#include "common/plan/plan.h"

/* Returns the estimate for the point at `index`, or 0 when there is nothing to go by. */
double gx_budget_predict_ms(const GxPlan *plan, const double *costs_ms, guint index);

/* Returns how long the point may take before a display's watchdog could end one of its launches, or
 * INFINITY if there is no watchdog. */
double gx_budget_watchdog_ms(const GxPoint *point, const GxDevice *device);

/* Returns the largest estimate from a trial with which the point is still run: the budget, or more
 * for the first size of a series. */
double gx_budget_limit_ms(const GxPlan *plan, const double *costs_ms, guint index,
                          const GxDevice *device);

/* Sets `trial` to a small version of the point, to be run and scaled up. A large point needs one if
 * no smaller size has run, or only sizes too quick to estimate from. Each `round`, from 0, gives a
 * larger trial. Returns FALSE when the point needs no trial, or can have none. */
gboolean gx_budget_trial(const GxPlan *plan, const double *costs_ms, guint index,
                         const GxDevice *device, guint round, GxPoint *trial);
