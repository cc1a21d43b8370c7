/* What stands beside the editor while it holds a whole program: the timeline, the console, and why
 * the program could not be run. Its buttons activate the page's action "run-on-emulator". */
#pragma once

#include "program/window/exec/console.h"
#include "program/window/exec/timeline-pane.h"

#define GX_TYPE_PROGRAM_PANES (gx_program_panes_get_type())
G_DECLARE_FINAL_TYPE(GxProgramPanes, gx_program_panes, GX, PROGRAM_PANES, GtkBox)

GxTimelinePane *gx_program_panes_get_timeline(GxProgramPanes *self);
GxConsole *gx_program_panes_get_console(GxProgramPanes *self);

/* Follows a run that has just started, and keeps a reference to it. NULL empties the panes. */
void gx_program_panes_set_run(GxProgramPanes *self, GxProgramRun *run);

/* Shows why a run could not be started, until the next one. */
void gx_program_panes_show_error(GxProgramPanes *self, const char *text);
