/* A program's console: its standard output and standard error as they come, a line for its input,
 * and how it ended. The signals are:
 *
 *   "input" (const char *line)  the user has entered a line, which ends with a newline
 *   "input-ended"               the user has ended the input */
#pragma once

#include "program/window/exec/console-text.h"

#include <gtk/gtk.h>

#define GX_TYPE_CONSOLE (gx_console_get_type())
G_DECLARE_FINAL_TYPE(GxConsole, gx_console, GX, CONSOLE, GtkBox)

/* Empties the console. With `takes_input`, it shows the line for input. */
void gx_console_reset(GxConsole *self, gboolean takes_input);

void gx_console_append(GxConsole *self, GxConsoleStream stream, const char *bytes, gsize length);

/* Replaces the line for input by a sentence that says how the program ended. */
void gx_console_finish(GxConsole *self, const char *ending, gboolean has_failed);

/* Gives the focus to the line for input, if it is shown. */
void gx_console_focus_input(GxConsole *self);
