/* Decides whether the results of one job can stand for another job. */
#pragma once

#include "common/result/report.h"

/* Returns whether the two have the same text in every field. */
gboolean gx_jobs_are_equal(const GxJob *a, const GxJob *b);

/* Returns whether the two have the same code of the user's, or none. */
gboolean gx_jobs_have_same_code(const GxJob *now, const GxJob *then);

/* Returns whether the two are about the same operation, whatever others they compare it with. */
gboolean gx_jobs_have_same_operation(const GxJob *now, const GxJob *then);

/* Returns whether `job` asks for what the report's job did, on whichever device. The two may spell
 * that differently, so they may have to be planned for `machine`. Limits on time do not count. */
gboolean gx_job_matches_report(const GxJob *job, const GxReport *report, const GxMachine *machine);
