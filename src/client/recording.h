/* Recordings: saved runs on a real GPU, which stand beside the emulator's results, since the
 * emulator has no times. */
#pragma once

#include "core/report.h"

/* The recorded results for the report's own points, CPU baselines included. It is NULL when the
 * report does not use the emulator, or when its configuration was not recorded. `remark` is set to
 * a sentence on what is missing, or to NULL. */
GxReport *gx_recording_for(const GxReport *report, char **remark);

/* Reads the operation's recording now, so that a run need not wait for it. */
void gx_recording_prepare(const GxOperation *operation);

/* The computer that they were made on. */
const GxMachine *gx_recording_machine(void);
