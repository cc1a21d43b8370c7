/* Copies of pieces of memory, which can be put back where they came from. */
#pragma once

#include <glib.h>

/* Appends a copy of the bytes from `start` up to `end`. */
void gx_memory_copies_add(GByteArray *copies, const void *start, const void *end);

/* Writes all the copies back. */
void gx_memory_copies_restore(const GByteArray *copies);
