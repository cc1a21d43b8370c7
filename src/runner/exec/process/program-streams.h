/* A program's standard input, output and error. A thread passes their bytes on, and each side is
 * held up when the other falls behind. */
#pragma once

#include "runner/protocol/request.h"

typedef struct GxProgramStreams GxProgramStreams;

/* Makes pipes or terminals, as the request's message asks, and stores the program's ends in
 * `ends`, which the caller closes. Returns NULL on error. */
GxProgramStreams *gx_program_streams_new(const GxRequest *request, int ends[3], GError **error);

/* Handles the controls "input", "end-input" and "credit". Returns FALSE for any other. */
gboolean gx_program_streams_control(GxProgramStreams *self, const GxMessage *control);

/* Sends the output that is left, once the program has ended. Later controls are ignored. */
void gx_program_streams_finish(GxProgramStreams *self);

void gx_program_streams_free(GxProgramStreams *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxProgramStreams, gx_program_streams_free)
