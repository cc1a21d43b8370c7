/* The runner's part in a program's run on the emulator: it keeps the virtual clock in clock/, and
 * has launches counted and traced in launches/. exec-handlers.h says when each function is
 * called. */
#pragma once

#include "runner/exec/launches/launch-questions.h"

typedef struct GxEmulatedRun GxEmulatedRun;

/* Starts compiling the kernels for the counter, so call it before the program is built. */
GxEmulatedRun *gx_emulated_run_new(GxExecSession *session);

/* Ends all snapshots. */
void gx_emulated_run_free(GxEmulatedRun *self);

/* Sets the session's `descriptors`, and adds to the loader's first message. */
void gx_emulated_run_start(GxEmulatedRun *self, GxMessage *start);

/* Handles the loader's messages "sample", "sample-end" and "time", and ignores any other. */
void gx_emulated_run_handle(GxEmulatedRun *self, const GxMessage *message);

void gx_emulated_run_show_progress(const GxEmulatedRun *self);

/* Completes the events, the findings and the remarks. */
void gx_emulated_run_finish(GxEmulatedRun *self);

/* Returns what is kept for questions, which belongs to the run; or NULL until it is finished. */
const GxKeptLaunches *gx_emulated_run_kept(const GxEmulatedRun *self);
