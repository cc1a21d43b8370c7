/* Takes the commands `run` and `inspect` from their options to a plan on one machine, and prints
 * whatever goes wrong on the way. */
#pragma once

#include "program/cli/terminal.h"
#include "program/jobs/job-preparer.h"
#include "program/options/run-options.h"

/* Each member is NULL until preparation has got that far. */
typedef struct {
    GxClient *client;
    GxMachine *machine;
    GxPlan *plan;
} GxPrepared;

/* Connects to the machine, and plans the job for it. With `is_first`, it also gives the job its
 * signature and its input arrays, which later machines reuse. Unless it returns GX_EXIT_DONE, it
 * has printed the reason. `self` starts zeroed, and must be cleared in either case. */
GxExit gx_cli_prepare(GxPrepared *self, const GxRunOptions *options, const GxAddress *address,
                      gboolean is_first);
void gx_prepared_clear(GxPrepared *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxPrepared, gx_prepared_clear)

/* Prints the plan's refusals if `refusals`, or else its other notes. */
void gx_cli_print_notes(const GxPrepared *self, gboolean refusals);

/* Prints the compiler's messages and any refusal, and returns the exit status that they imply. */
GxExit gx_cli_print_diagnostics(const GxCompileRequest *request);
