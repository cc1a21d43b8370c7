/* Finds results in the recordings that come with the program (data/recordings). They were measured
 * on a real GPU. They are drawn beside estimates, and stand in where an estimate cannot serve. */
#pragma once

#include "common/inspection/inspection.h"
#include "common/result/report.h"

/* Sets `recorded` in each entry whose point is on the emulator, and was recorded exactly so on the
 * emulator's card. */
void gx_recording_attach(GxReport *report);

/* Does the same for a finished inspection of one of the job's kernels: it sets `recorded_ms`. */
void gx_recording_attach_to_inspection(GxInspection *inspection, const GxJob *job,
                                       guint kernel_index);

/* Returns a new report with the recorded results for the points of `report`, CPU baselines
 * included, whatever the emulator's card. It may lack some sizes, and lacks a user's kernel.
 * Returns NULL if the report does not use the emulator, or if its configuration was not recorded.
 */
GxReport *gx_recording_for(const GxReport *report);

/* Loads the operation's recording now, so that a later run need not wait for it. */
void gx_recording_preload(const GxOperation *operation);

/* Returns the machine that the recordings were made on. It lasts as long as the process. */
const GxMachine *gx_recording_machine(void);
