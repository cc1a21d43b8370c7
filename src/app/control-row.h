/* A row of a form that edits one field of a job: a title, an entry or a drop-down list, and the
 * plan's messages about that field. It emits "changed". If the property "is-real" is set, it
 * accepts a decimal comma (2,5) in languages that write one. */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_CONTROL_ROW (gx_control_row_get_type())
G_DECLARE_FINAL_TYPE(GxControlRow, gx_control_row, GX, CONTROL_ROW, GtkBox)

/* `field` is a name that gx_job_set() accepts. `placeholder` and `tooltip` may be NULL. */
GxControlRow *gx_control_row_new(const char *field, const char *title, const char *placeholder,
                                 const char *tooltip);
GxControlRow *gx_control_row_new_for_parameter(const GxParameter *parameter);
GxControlRow *gx_control_row_new_for_input(const GxArraySpec *array);

/* Returns the rows among a widget's descendants, in order. The caller frees the array. */
GPtrArray *gx_control_rows_in(gpointer widget);

/* Adds a menu of suggested texts to the entry, if there are several. */
void gx_control_row_suggest(GxControlRow *self, const char *const *texts);

const char *gx_control_row_get_field(GxControlRow *self);

/* Adds a button that opens a file chooser, and lets a file be dropped on the row. */
void gx_control_row_take_files(GxControlRow *self);

/* Replaces the entry by a drop-down list. With `can_sweep`, the list also offers "all". */
void gx_control_row_set_choices(GxControlRow *self, const char *const *choices, gboolean can_sweep);

/* Returns the row's text, which the caller frees, or NULL if the entry is empty. */
char *gx_control_row_dup_text(GxControlRow *self);
/* In a drop-down list, NULL selects the first choice, and an unknown text is added as a choice. */
void gx_control_row_set_text(GxControlRow *self, const char *text);

/* Shows the plan's messages for this field. `plan` may be NULL. Returns whether any is a warning or
 * an error. */
gboolean gx_control_row_show_notes(GxControlRow *self, const GxPlan *plan);
