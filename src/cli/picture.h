/* --chart and --view, for `run` and for `chart`. */
#pragma once

#include "core/report.h"

/* Checks, before anything runs, that the chart can be made and written. Both texts may be NULL. */
gboolean gx_picture_check(const GPtrArray *runs, const char *view, const char *path,
                          GError **error);

/* A lone report from the emulator gets its recording beside it. */
gboolean gx_picture_save(const GPtrArray *runs, const char *view, const char *path, GError **error);
