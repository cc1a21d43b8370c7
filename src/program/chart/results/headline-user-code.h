/* The headlines for a run of a user's file. */
#pragma once

#include "program/chart/results/headline.h"

/* Returns a new text with the series' label, in which a user's kernel goes by its own name and not
 * by that of its file: the rest of the file has not been run. */
char *gx_headline_series_name(const GxSeries *series);

/* Returns a new sentence about a result of a user's file that is not wrong and has no time. */
char *gx_headline_describe_untimed(const GxSeries *series, const GxResult *result);

/* If a point of a user's kernel had to run and did not, fills in the headline and returns TRUE. */
gboolean gx_headline_find_not_run(const GPtrArray *series, GxHeadline *headline);

/* Adds to the headline that the file's `main` was not run, if it has one. */
void gx_headline_mention_main(const GPtrArray *reports, GxHeadline *headline);
