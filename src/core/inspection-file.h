/* An inspection as JSON, for users, and as a message, which adds what only the pictures need. */
#pragma once

#include "core/inspection.h"

void gx_inspection_write(const GxInspection *inspection, JsonObject *object);

GxMessage *gx_inspection_to_message(const GxInspection *inspection);

/* Users' code has run in the process that made it, so every index in it is checked. */
GxInspection *gx_inspection_from_message(const GxMessage *message, GError **error);

/* Takes in the reply "resources". */
void gx_inspection_read_resources(GxInspection *inspection, JsonObject *reply);
