/* Tells the user which of an emulated program's kernels were not checked, or have rough times. */
#pragma once

#include "runner/exec/session/exec-session.h"

/* Call it when all the GxLaunchSample in `samples` have been dealt with. */
void gx_launch_remarks_send(GxExecSession *session, const GPtrArray *samples);
