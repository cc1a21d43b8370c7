/* One field of a job: its title, an entry or a list of choices, and what the plan says of it.
 * It emits "changed". With the property "is-real", it takes 2,5 from users who write so. */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_CONTROL_ROW (gx_control_row_get_type())
G_DECLARE_FINAL_TYPE(GxControlRow, gx_control_row, GX, CONTROL_ROW, GtkBox)

/* `field` is as for gx_job_set(). */
GxControlRow *gx_control_row_new(const char *field, const char *title, const char *placeholder,
                                 const char *tooltip);
GxControlRow *gx_control_row_new_for_parameter(const GxParameter *parameter);
GxControlRow *gx_control_row_new_for_input(const GxArraySpec *array);

/* The rows within a widget, in order. */
GPtrArray *gx_control_rows_in(gpointer widget);

/* Adds a menu of texts for the entry, if there are several. */
void gx_control_row_suggest(GxControlRow *self, const char *const *texts);

const char *gx_control_row_get_field(GxControlRow *self);

/* Adds a button to choose a file with, and lets one be dropped. */
void gx_control_row_take_files(GxControlRow *self);

/* Turns the entry into a list. With `can_sweep`, it also offers all of them at once. */
void gx_control_row_set_choices(GxControlRow *self, const char *const *choices, gboolean can_sweep);

/* Gives NULL for an empty entry. */
char *gx_control_row_dup_text(GxControlRow *self);
/* A list gains a text that it lacks, and takes NULL for its first. */
void gx_control_row_set_text(GxControlRow *self, const char *text);

/* Gives whether the plan has a warning or a refusal for this field. */
gboolean gx_control_row_show_notes(GxControlRow *self, const GxPlan *plan);
