/* The settings that apply to every point of a job, parsed from its text. */
#pragma once

#include "common/job/job.h"

typedef struct {
    gint64 seed;
    double budget_s;   /* the time that one point may take */
    double timeout_s;  /* 0 for none */
    gboolean is_quick; /* it has the shorter default budget; known only to the plan */
} GxRunSettings;

extern const GxField gx_run_settings_fields[];

/* Returns the job's settings, and adds a refusal to `notes` for each that is wrong. With
 * `is_quick`, the default budget is a shorter one. */
GxRunSettings gx_run_settings_parse(const GxJob *job, gboolean is_quick, GPtrArray *notes);
