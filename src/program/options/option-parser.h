/* The option parsing that all commands share. */
#pragma once

#include "program/experiment/experiment.h"
#include "program/options/machine-options.h"

/* Parses the options in `arguments`, and removes them. If `summary` is not NULL, --help prints the
 * help and exits. */
gboolean gx_options_parse(GStrv *arguments, const char *usage, const char *summary,
                          const GOptionEntry *entries, GError **error);

/* The same, with --host, --slurm and --runner, which add a GxAddress for each machine to
 * `machines`. */
gboolean gx_options_parse_with_machines(GStrv *arguments, const char *usage, const char *summary,
                                        const GOptionEntry *entries, GPtrArray *machines,
                                        GError **error);

/* Fails if more than `wanted` arguments follow the command's name. */
gboolean gx_options_check_no_more(GStrv arguments, guint wanted, GError **error);

/* Returns a new GArray with the entries of both lists. */
GArray *gx_options_join(const GOptionEntry *first, const GOptionEntry *second);

/* Returns a new GArray with `entries` and the options for a chart's size and style. */
GArray *gx_options_with_style(const GOptionEntry *entries, GxExportOptions *words);
