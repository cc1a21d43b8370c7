/* The Kernel page's text and form, kept on disk as they change so that a crash loses neither. Each
 * window locks a draft of its own, and takes over one that no window holds. */
#pragma once

#include "core/json.h"

typedef struct GxDraftFile GxDraftFile;

/* `left` is what an earlier window kept there, or NULL. */
GxDraftFile *gx_draft_file_open(JsonObject **left, GError **error);

/* Another thread writes it. */
void gx_draft_file_keep(GxDraftFile *self, JsonObject *object);

/* Why the last write failed, or NULL. */
const char *gx_draft_file_trouble(GxDraftFile *self);

/* Waits for the writing. */
void gx_draft_file_close(GxDraftFile *self);
