/* One run of a whole program, which the Kernel page and the Inspect page share. After the program
 * has ended on the emulator, the runner keeps its launches for as long as it has no other work.
 * The signals are:
 *
 *   "changed"                                     the runner has replied
 *   "output" (GBytes *bytes, gboolean is_stderr)  the program has printed something */
#pragma once

#include "common/util/format.h"
#include "program/client/requests/exec-request.h"

#include <glib-object.h>

#define GX_TYPE_PROGRAM_RUN (gx_program_run_get_type())
G_DECLARE_FINAL_TYPE(GxProgramRun, gx_program_run, GX, PROGRAM_RUN, GObject)

/* Only program-run.c writes these members. */
struct _GxProgramRun {
    GObject parent;
    GxExecRequest *request;
    gboolean is_on_emulator;
    gboolean was_stopped; /* by the user, before it had ended */
};

/* Starts the job, whose device is `device`. `client` must outlive the run. */
GxProgramRun *gx_program_run_new(GxClient *client, GxExecJob *job, const GxDevice *device);

/* Ends the program, or lets go of its launches. */
void gx_program_run_stop(GxProgramRun *self);

/* Returns whether the program has yet to end. */
gboolean gx_program_run_is_running(const GxProgramRun *self);

/* Returns whether it was not built, has findings, or ended by itself with a status other than 0. */
gboolean gx_program_run_has_failed(const GxProgramRun *self);

/* Returns why its launches cannot be inspected now, or NULL if they can. */
const char *gx_program_run_why_no_launches(const GxProgramRun *self);

/* Returns a few words on what the run is doing, or on how it ended. */
GxText gx_program_run_describe(const GxProgramRun *self);

/* Returns a new sentence on how it ended, with its exit status. */
char *gx_program_run_describe_ending(const GxProgramRun *self);

/* Returns a new GArray of GxDiagnostic: the compiler's errors, or else the findings, the compiler's
 * warnings and the remarks. */
GArray *gx_program_run_list_messages(const GxProgramRun *self);
