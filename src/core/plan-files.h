/* What a job's input files say about its type, size and parameters, and whether a point agrees. */
#pragma once

#include "core/plan.h"

/* Whether any of the operation's inputs comes from a file. */
gboolean gx_plan_files_apply(const GxOperation *operation, const GxJob *job);

/* The name of the type that the files call for, or NULL: the first that changes none of their
 * values, and for integers an integer type. */
const char *gx_plan_files_type(const GxOperation *operation, const GxJob *job);
gboolean gx_plan_files_check_type(const GxOperation *operation, const GxJob *job, GxType type,
                                  GError **error);

/* Adds notes on what was left out of the files, and on how their values are converted for the
 * plan's points. */
void gx_plan_files_add_notes(GxPlan *plan, const GxJob *job);

/* The value that the files give a parameter such as `dims` or `channels`, or 0. */
guint64 gx_plan_files_parameter(const GxOperation *operation, const GxJob *job, const char *name);

/* The size, for a job that names none. The second corrects it where it depends on parameters. */
gboolean gx_plan_files_size(const GxOperation *operation, const GxJob *job, GxShape *size,
                            GError **error);
gboolean gx_plan_files_fit_size(GxPoint *point, const GxJob *job, GError **error);

gboolean gx_plan_files_check_shapes(const GxPoint *point, const GxJob *job, GError **error);
