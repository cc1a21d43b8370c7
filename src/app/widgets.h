/* Small things that several widgets need. */
#pragma once

#include "app/compat.h"
#include "core/plan.h"
#include "core/resources.h"

#include <adwaita.h>

/* A signal with no arguments. */
guint gx_signal_new(gpointer klass, const char *name);

void gx_box_clear(GtkBox *box);

/* Shows the label with this text, or hides it for NULL. */
void gx_label_show(GtkLabel *label, const char *text);

/* Shows a field's notes in a label under its control, and gives the gravest one's style class, or
 * NULL. `plan` may be NULL. */
const char *gx_label_show_notes(GtkLabel *label, const GxPlan *plan, const char *field);

/* A name for each of the machine's devices; two cards of one model get their ids as well. */
GtkStringList *gx_device_names(const GxMachine *machine);

/* An item whose action takes "(ss)". An underscore in the label is just that. */
void gx_menu_append_pair(GMenu *menu, const char *label, const char *action, const char *first,
                         const char *second);

/* A menu of the operation's kernels, whose action takes its name and the variant's. */
GMenuModel *gx_menu_of_kernels(const GxOperation *operation, const char *action);

void gx_take_dropped_files(GtkWidget *widget, GtkPropagationPhase phase, GxFileChosenFunc dropped,
                           gpointer data);

/* Lets the button of a list of strings cut its text short. The list itself stays whole. */
void gx_drop_down_let_shrink(GtkDropDown *list);

/* The style class of a window that fills a projector's screen. */
#define GX_PRESENTING_CLASS "presenting"
gboolean gx_widget_is_presenting(GtkWidget *widget);

/* A dialog over the widget's window. The message is never markup. */
void gx_widget_complain(GtkWidget *widget, const char *heading, const char *message);

/* A few words in the window's toast overlay. Neither are they markup. */
void gx_widget_mention(GtkWidget *widget, const char *text);

/* The height of the widget's own type. */
double gx_widget_type_pixels(GtkWidget *widget);
