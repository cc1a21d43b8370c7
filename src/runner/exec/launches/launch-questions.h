/* Answers a client's questions about the launches of an emulated program that has ended: the
 * controls "inspect-launch", "launch-arguments" and "cancel-question" of docs/user/protocol.md. */
#pragma once

#include "runner/exec/launches/kernel-modules.h"
#include "runner/exec/launches/launch-counter.h"

/* What is kept of the run. */
typedef struct {
    const GPtrArray *samples;     /* GxLaunchSample, by their launches */
    const GPtrArray *of_launches; /* for each launch, the sample that stands for it, or NULL */
    GxKernelModules *modules;     /* for the tracer */
    GxLaunchCounter *counter;
} GxKeptLaunches;

/* Each sends its replies, of which the last is "answered". `kept` is NULL if the program has not
 * ended, or did not run on the emulator. */
void gx_launch_questions_inspect(GxExecSession *session, const GxKeptLaunches *kept,
                                 JsonObject *control);
void gx_launch_questions_arguments(GxExecSession *session, const GxKeptLaunches *kept,
                                   JsonObject *control);
