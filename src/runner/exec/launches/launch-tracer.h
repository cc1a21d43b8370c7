/* Traces a few blocks of each sample of an emulated program, on a thread of its own and as far as
 * its budget of time goes, and adds what it finds to the session. */
#pragma once

#include "runner/exec/launches/kernel-modules.h"
#include "runner/exec/session/exec-session.h"

typedef struct GxLaunchTracer GxLaunchTracer;

/* Starts compiling at once. `modules` are for the tracer, and must outlive it. */
GxLaunchTracer *gx_launch_tracer_new(GxExecSession *session, GxKernelModules *modules,
                                     GCancellable *cancellable);

/* Queues the sample, which is released once it has been dealt with. */
void gx_launch_tracer_add(GxLaunchTracer *self, GxLaunchSample *sample);

/* Notes that the program has copied a result of this launch to the host. */
void gx_launch_tracer_note_copied(GxLaunchTracer *self, gint64 launch);

/* Deals with the samples that are left, and frees the tracer. */
void gx_launch_tracer_finish(GxLaunchTracer *self);

/* Returns a new question that traces the sample, to which the caller adds its options; or NULL. */
GxMessage *gx_launch_tracer_new_question(GxKernelModules *modules, const GxLaunchSample *sample,
                                         GError **error);
