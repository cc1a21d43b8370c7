/* What main-window.c shares with the files that hold its menu's work. */
#pragma once

#include "program/window/device/device-page.h"
#include "program/window/experiment/experiment-page.h"
#include "program/window/inspect/inspect-page.h"
#include "program/window/lessons/lesson-page.h"
#include "program/window/machines/machine-list.h"
#include "program/window/main-window.h"
#include "program/window/session-store.h"

struct _GxMainWindow {
    AdwApplicationWindow parent;
    GtkWidget *top; /* the header and the notice */
    AdwViewSwitcher *switcher;
    GtkDropDown *device;
    GtkWidget *notice, *give_up;
    GtkButton *retry;
    GtkLabel *notice_text;
    AdwToastOverlay *toasts;
    AdwViewStack *pages;
    GxExperimentPage *experiment_page;
    GxDevicePage *device_page;
    AdwBin *kernel_place, *inspect_place, *lesson_place;
    /* These are made when they are first needed, to keep the launch short. */
    GxKernelPage *kernel_page;
    GxInspectPage *inspect_page;
    GxLessonPage *lesson_page;
    GtkWidget *last_page;

    GxMachineList *machines;
    /* Where kernels run now. Until the devices are known there is only a client, and once the
     * window has closed not even that. */
    GxConnection *connection;
    GxClient *client;
    GxMachine *machine;
    const GxDevice *chosen;
    GxConnection *noticed; /* that the notice is about, or NULL */
    GxConnection *offered; /* by a toast, or NULL */
    GArray *rows;          /* of `device` */
    gboolean is_listing;
    guint refresh_source, inhibition, policy_source;
    GxExportOptions style;   /* of exported charts */
    GxExperiment *waiting;   /* opened before the devices were known, or NULL */
    GxExperiment *displaced; /* from the Experiment page, by a file or a lesson; or NULL */
    char *experiment_path;   /* that was last opened or saved, or NULL */
    gboolean has_opened;     /* a file is on the Experiment page */
    /* From last time, until the page is there to show them; or NULL. */
    GxExperiment *last[GX_N_LAST];
    JsonObject *last_lesson;
    GxSessionStore *last_state; /* NULL for a window that keeps nothing */
    GSettings *preferences;     /* likewise */
    guint keep_source;
};

/* In main-window.c. */
gboolean gx_window_shows(GxMainWindow *self, const char *page);

/* These are of the page in view, and may give NULL. */
GxResultsView *gx_window_get_results(GxMainWindow *self);
const GxFigure *gx_window_get_figure(GxMainWindow *self);

/* In window-devices.c. */
void gx_window_install_devices(GtkWidgetClass *klass);
void gx_window_find_devices(GxMainWindow *self);
void gx_window_leave_devices(GxMainWindow *self);
const GxDevice *gx_window_get_device(GxMainWindow *self); /* NULL until the devices are known */

/* In file-actions.c: opening and saving. */
void gx_window_install_file_actions(GtkWidgetClass *klass);
void gx_window_open_chosen(const char *path, gpointer window);
/* It takes the experiment. */
void gx_window_show_experiment(GxMainWindow *self, GxExperiment *taken);
void gx_window_show_waiting(GxMainWindow *self);

/* The page in view as an experiment, or NULL. */
GxExperiment *gx_window_capture(GxMainWindow *self);

/* In session.c. */
void gx_window_keep_soon(GxMainWindow *self);
void gx_window_keep_for_good(GxMainWindow *self);

/* In export-actions.c. */
void gx_window_install_export_actions(GtkWidgetClass *klass);
void gx_window_add_export_switches(GxMainWindow *self);
void gx_window_update_exports(GxMainWindow *self);

/* Without its extension. */
char *gx_window_suggest_name(GxMainWindow *self);
