/* Finds results in the recordings that come with the program (data/recordings). They were measured
 * on a real GPU, and are drawn beside the emulator's results, which have no times. */
#pragma once

#include "common/result/report.h"

/* Returns a new report with the recorded results for the points of `report`, CPU baselines
 * included. Returns NULL if the report does not use the emulator, or if its configuration was not
 * recorded. Sets `remark` to a new sentence about what is missing, or to NULL. */
GxReport *gx_recording_for(const GxReport *report, char **remark);

/* Loads the operation's recording now, so that a later run need not wait for it. */
void gx_recording_preload(const GxOperation *operation);

/* Returns the machine that the recordings were made on. It lasts as long as the process. */
const GxMachine *gx_recording_machine(void);
