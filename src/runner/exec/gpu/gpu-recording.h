/* Turns what CUPTI recorded of a program on a real GPU into events with their lines, and reports
 * the errors that its calls returned. cudart/include/gx/gpu-recorder.cpp is the other end. */
#pragma once

#include "runner/exec/session/exec-session.h"

/* The session's program must be built. */
GxGpuRecording *gx_gpu_recording_new(GxExecSession *session);
void gx_gpu_recording_free(GxGpuRecording *recording);

/* Takes the blob of a "records" message, which may hold anything. */
void gx_gpu_recording_add(GxGpuRecording *recording, GBytes *records);

/* Adds all the events to the session, in the order of their start, and sets its duration. */
void gx_gpu_recording_finish(GxGpuRecording *recording);
