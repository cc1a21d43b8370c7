/* The option --chart, which draws a command's results into a file. */
#pragma once

#include "program/experiment/experiment.h"

/* These check, before anything runs, that the view can show the runs, and that the file can be
 * written. */
gboolean gx_chart_output_check(const GxExperiment *experiment, GError **error);
gboolean gx_chart_output_check_file(const char *path, const GxExportOptions *options,
                                    GError **error);

/* Draws the experiment's view into the file. Results from the emulator get a GPU's recording beside
 * them. */
gboolean gx_chart_output_save(const GxExperiment *experiment, const char *path,
                              const GxExportOptions *options, GError **error);

/* Writes any figure to the file. A PNG has `experiment` embedded, unless that is NULL. */
gboolean gx_chart_output_write(const GxFigure *figure, const GxExperiment *experiment,
                               const char *path, const GxExportOptions *options, GError **error);
