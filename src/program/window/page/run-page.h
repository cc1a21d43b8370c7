/* The abstract base class of the pages that have a form, a Run button and a GxResultsView: the
 * Experiment page and the Kernel page. It implements the virtual functions of GxPage that are about
 * results. */
#pragma once

#include "program/window/page/run-controller.h"

#define GX_TYPE_RUN_PAGE (gx_run_page_get_type())
G_DECLARE_DERIVABLE_TYPE(GxRunPage, gx_run_page, GX, RUN_PAGE, GxPage)

struct _GxRunPageClass {
    GxPageClass parent_class;

    /* Returns a new job with the form's values, whether or not it could run. */
    GxJob *(*new_job)(GxRunPage *self);
};

/* Gives the page its controller, and returns that. The page frees it when it is disposed. A
 * subclass calls this once, from constructed(), after it has added its actions. It also adds the
 * action "set", which takes a field and a text for the GxFieldRow widgets in `form`. */
GxRunController *gx_run_page_bind(GxRunPage *self, gpointer form, GxRunBar *bar,
                                  GxResultsView *results, GtkLabel *error_label);

GxRunController *gx_run_page_get_controller(gpointer page);
