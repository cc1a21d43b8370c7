/* Writes an inspection as JSON for users, and converts it to and from a protocol message, which
 * also holds what only the pictures need. */
#pragma once

#include "common/inspection/inspection.h"

/* Adds the members that `inspect --json` prints to `object`. */
void gx_inspection_write(const GxInspection *inspection, JsonObject *object);

/* The caller frees the message. */
GxMessage *gx_inspection_to_message(const GxInspection *inspection);

/* Returns a new inspection, or NULL if the message is invalid. The user's code has run in the
 * process that sent it, so every index in it is checked. */
GxInspection *gx_inspection_from_message(const GxMessage *message, GError **error);

/* Sets the kernel's registers and static shared memory from the runner's "resources" reply. */
void gx_inspection_read_resources(GxInspection *inspection, JsonObject *reply);

/* Sets the estimate, or why there is none, from the runner's "estimate" reply. */
void gx_inspection_read_estimate(GxInspection *inspection, JsonObject *reply);
