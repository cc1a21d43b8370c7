/* A summary of what a plan will launch: the number of blocks and of idle threads, with a small
 * picture. */
#pragma once

#include "common/plan/plan.h"

#include <adwaita.h>

#define GX_TYPE_LAUNCH_SUMMARY (gx_launch_summary_get_type())
G_DECLARE_FINAL_TYPE(GxLaunchSummary, gx_launch_summary, GX, LAUNCH_SUMMARY, GtkBox)

/* The widget hides if the plan has no kernel. If `plan` is NULL it goes blank but keeps its space,
 * so that the fields beside it do not move while half-typed code fails to compile. */
void gx_launch_summary_show(GxLaunchSummary *self, const GxPlan *plan);
