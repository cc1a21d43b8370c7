/* A window's pages, and the little that they share. Its child is an AdwViewStack of GxPageSlot. It
 * builds each page when that is first needed, and finds the page that opens a file. Its signals
 * are:
 *
 *   "changed"                   the page in view, a page's chart or the device has changed
 *   "page-built" (GxPage *page) */
#pragma once

#include "program/window/page/page-slot.h"

#define GX_TYPE_PAGE_STACK (gx_page_stack_get_type())
G_DECLARE_FINAL_TYPE(GxPageStack, gx_page_stack, GX, PAGE_STACK, AdwBin)

/* Shows the first page, and builds those that ask to be built at the start. Every page will get
 * `current`. */
void gx_page_stack_start(GxPageStack *self, GxCurrentDevice *current);

/* Returns the stack that `widget` is, or lies in. */
GxPageStack *gx_page_stack_of(gpointer widget);

/* Returns the AdwViewStack, which knows the pages' names. */
AdwViewStack *gx_page_stack_get_view_stack(GxPageStack *self);

/* Declares `slot`, a GxPageSlot *, and runs a statement for each of the stack's slots in order. */
#define GX_FOR_EACH_SLOT(slot, pages)                                                              \
    for (GxPageSlot * (slot) = gx_page_stack_first_slot(pages); (slot);                            \
         (slot) = GX_PAGE_SLOT(gtk_widget_get_next_sibling(GTK_WIDGET(slot))))
GxPageSlot *gx_page_stack_first_slot(GxPageStack *self);

/* Returns the page in view. */
GxPage *gx_page_stack_get_page(GxPageStack *self);

/* Returns the page of this type, building it if necessary. */
gpointer gx_page_stack_find(GxPageStack *self, GType type);

/* Brings a page into view. */
void gx_page_stack_present(gpointer page);

/* Opens a lesson, a profile or code on the page that accepts it. */
void gx_page_stack_open_file(GxPageStack *self, const char *path);

/* Opens an experiment on the page that accepts it, as soon as a device is known, or shows an error.
 * Takes ownership of `experiment`. */
void gx_page_stack_open_experiment(GxPageStack *self, GxExperiment *experiment);

/* Marks the runs that must not be played again without asking, because that would run code or read
 * files that a saved experiment names. */
void gx_page_stack_protect_runs(const GxExperiment *experiment);

/* Returns the user's choices for exports, which the caller may change. */
GxExportOptions *gx_page_stack_get_export_options(GxPageStack *self);

/* Records the experiment file that was last opened or saved, which only an experiment may
 * replace. */
void gx_page_stack_set_experiment_path(GxPageStack *self, const char *path);

/* Returns a new check that holds the files which an output of this kind must not replace. */
GxOverwriteCheck *gx_page_stack_list_inputs(GxPageStack *self, GxSaveKind kind);

/* Fails if `path` is one of those files. */
gboolean gx_page_stack_check_output(GxPageStack *self, const char *path, GxSaveKind kind,
                                    GError **error);
