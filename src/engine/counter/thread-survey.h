/* Where the threads' work depends on their data, a few blocks say little about the others. A survey
 * runs single threads from all over the grid, which costs far less, and counts how often each site
 * is reached. It needs a kernel whose threads never wait for each other. */
#pragma once

#include "engine/counter/thread-logs.h"
#include "engine/counter/work-totals.h"

/* Returns the block at place `index` of a sequence that covers the grid evenly at every length. */
GxShape gx_spread_block(const GxShape *grid, guint index);

typedef struct {
    guint threads;   /* that were run; 0 if their work hardly differs, and all else is unset */
    double *runs;    /* for each site: the sum over those threads */
    guint *visitors; /* for each site: how many of them reached it */
    GxShape typical; /* a block in which the median instruction is run */
    gboolean
        is_needed;  /* the blocks may now cut loops short that only it has followed to their end */
    double longest; /* the most work of a thread, divided by the mean */
    double error;   /* the standard error of the mean work, divided by that mean */
} GxThreadSurvey;

/* `budget` is in the logs' effort. Clear the survey even after a failure. */
gboolean gx_thread_survey_run(GxThreadSurvey *survey, GxThreadLogs *logs, const GxCountedCode *code,
                              const GxShape *grid, guint threads, gint64 budget, GError **error);
void gx_thread_survey_clear(GxThreadSurvey *survey);

/* Sets the scale of each site that enough threads reached. A block has `threads` threads. */
void gx_thread_survey_apply(const GxThreadSurvey *survey, GxWorkTotals *totals, double threads);
