/* The settings of a whole program: its arguments, its other sources, and how it is built and run.
 * It emits "changed". */
#pragma once

#include "common/exec/exec-job.h"

#include <adwaita.h>

#define GX_TYPE_PROGRAM_FORM (gx_program_form_get_type())
G_DECLARE_FINAL_TYPE(GxProgramForm, gx_program_form, GX, PROGRAM_FORM, GtkBox)

/* These write the settings as members of `object`, and read them. NULL resets them. */
void gx_program_form_write(GxProgramForm *self, JsonObject *object);
void gx_program_form_read(GxProgramForm *self, JsonObject *object);

/* Sets the program's file, or NULL for a text that is not saved. The program works in that file's
 * folder, or else in one that we keep for it. Relative paths in the form start there. */
void gx_program_form_set_file(GxProgramForm *self, const char *path);

/* Hides the settings that only the emulator has, or shows them. */
void gx_program_form_set_emulated(GxProgramForm *self, gboolean is_emulated);

/* Returns a new job for the text, which is called `name` if it has no file. If a setting is wrong,
 * it shows why beside that, and returns NULL. If anything else is, it also sets `error`. */
GxExecJob *gx_program_form_new_job(GxProgramForm *self, const char *name, const char *text,
                                   GError **error);
