/* Saves the Kernel page's text and form as they change, so that a crash loses neither. Each window
 * locks its own draft file, and takes over a draft that no other window has locked. */
#pragma once

#include "common/json/json.h"

typedef struct GxAutosave GxAutosave;

/* Locks a draft file, preferring one with unsaved edits. Sets `restored` to what an earlier window
 * saved there, or NULL. Returns NULL if no file can be used. */
GxAutosave *gx_autosave_open(JsonObject **restored, GError **error);

/* Queues `object` to be written by another thread. */
void gx_autosave_write(GxAutosave *self, JsonObject *object);

/* Returns why the last write failed, or NULL. */
const char *gx_autosave_get_error(GxAutosave *self);

/* Waits for queued writes, and frees `self`. */
void gx_autosave_close(GxAutosave *self);
