/* The user's preferences, in GSettings. The window's size, page and results are saved separately;
 * see session.h. */
#pragma once

#include "common/json/json.h"
#include "program/chart/draw/export.h"

#include <gio/gio.h>

/* Returns NULL, and prints a line on standard error, if the schema is not installed. */
GSettings *gx_settings_new(void);

/* Sets the size, the scale and the colours of exported charts. They come from `state`, the contents
 * of window.json, if that is old enough to have them or if `settings` is NULL. Invalid ones are
 * replaced by the defaults. */
void gx_settings_load_export_options(GSettings *settings, JsonObject *state,
                                     GxExportOptions *options);
void gx_settings_save_export_options(GSettings *settings, const GxExportOptions *options);
