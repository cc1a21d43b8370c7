/* The Kernel page while its text is a whole program. This decides when that is so, runs the program
 * when asked, and keeps the editor, the program's run bar and its panes up to date. It is not a
 * widget.
 *
 * It adds the action "run-on-emulator" to the page, and follows the page's action "stop". */
#pragma once

#include "program/window/exec/program-form.h"
#include "program/window/exec/program-panes.h"
#include "program/window/kernel/editor.h"
#include "program/window/page/page.h"
#include "program/window/results/run-bar.h"

/* The page's template has these. */
typedef struct {
    GxEditor *editor;
    GtkWidget *switcher; /* shown if the text has a main() */
    GtkToggleButton *whole_program, *one_kernel;
    GxProgramForm *form;
    GxRunBar *bar;
    GxProgramPanes *panes;
} GxProgramWidgets;

/* Binds them to a GxProgramWidgets at `offset` in the page's struct. */
void gx_program_widgets_bind(GtkWidgetClass *page_class, gssize offset);

typedef struct {
    gboolean is_on;
    GxProgramRun *run; /* the last one, or NULL */
    GxTimelinePane *timeline;

    /*< private >*/
    GxPage *page;
    GxProgramWidgets widgets;
    void (*changed)(gpointer page);
    gboolean is_running;
    guint n_messages; /* that the run had when they were last listed */
    guint pulse_source;
} GxProgramMode;

/* The page has all its actions. `changed` is called when a run starts or ends. */
GxProgramMode *gx_program_mode_new(GxPage *page, const GxProgramWidgets *widgets,
                                   void (*changed)(gpointer page));
void gx_program_mode_free(GxProgramMode *self);

/* Abandons any run, and resets the settings, for another document. */
void gx_program_mode_reset(GxProgramMode *self, gboolean wants_one_kernel);

/* Sets `is_on` for the text and the switch as they are now, unless a program or, as `is_busy` says,
 * a kernel is running. If it is on, this also enables the page's actions and updates the run bar.
 */
void gx_program_mode_update(GxProgramMode *self, gboolean is_busy);

/* Runs the program on the current device, if it is allowed and its settings are right. */
void gx_program_mode_run(GxProgramMode *self);

/* These write and read the member "program" of the autosave file. */
void gx_program_mode_write(GxProgramMode *self, JsonObject *draft);
void gx_program_mode_read(GxProgramMode *self, JsonObject *draft);
