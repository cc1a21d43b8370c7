/* What a job's input files imply about its type, size and parameters, and whether a point agrees
 * with them. */
#pragma once

#include "common/job/point.h"

/* Returns whether any of the operation's inputs comes from a file. */
gboolean gx_plan_inputs_has_files(const GxOperation *operation, const GxJob *job);

/* Returns the name of the run type that suits the files best: the first that changes none of their
 * values, and an integer type for integers. Returns NULL if no type suits any file. */
const char *gx_plan_inputs_type(const GxOperation *operation, const GxJob *job);

/* Checks that every file can be converted for a run in this type. */
gboolean gx_plan_inputs_check_type(const GxOperation *operation, const GxJob *job, GxType type,
                                   GError **error);

/* Adds notes on what was left out of the files, and on how their values are converted for the
 * `points`. */
void gx_plan_inputs_add_notes(GPtrArray *notes, const GArray *points, const GxJob *job);

/* Returns the value that the files imply for a parameter, or 0. They imply the number of
 * dimensions, and any parameter that is an extent of an array, as a picture's channels are. */
guint64 gx_plan_inputs_parameter(const GxOperation *operation, const GxJob *job,
                                 const GxParameter *parameter);

/* Sets `size` from the files' shapes, for a job that gives no size. */
gboolean gx_plan_inputs_size(const GxOperation *operation, const GxJob *job, GxShape *size,
                             GError **error);

/* Corrects that size in a point, for an array whose length also depends on parameters. */
gboolean gx_plan_inputs_fit_size(GxPoint *point, const GxJob *job, GError **error);

/* Checks that each file has the shape that the point needs. */
gboolean gx_plan_inputs_check_shapes(const GxPoint *point, const GxJob *job, GError **error);
