/* The handles, plans and generators that the libraries have given to the program. A program may
 * pass one that it never created, or has destroyed. */
#pragma once

#include "cudart/base/call.h"

/* Static variables of this type need only `creator`, such as "cublasCreate". */
typedef struct {
    const char *creator;
    GHashTable *objects;
    gsize last_number;
} GxHandles;

/* Takes an object that g_free() frees, and returns its handle: a number above 0, which is never
 * used again. */
gsize gx_handles_add(GxHandles *handles, gpointer object);

/* Returns the object. If there is none, it reports a finding and returns NULL. */
gpointer gx_handles_find(GxHandles *handles, const GxCall *call, gsize handle);

/* Frees the object. */
void gx_handles_remove(GxHandles *handles, gsize handle);
