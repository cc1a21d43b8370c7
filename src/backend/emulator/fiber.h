/* Fibers: a stack and a saved place, switched by hand. */
#pragma once

#include <glib.h>

typedef struct GxFiber GxFiber;

/* A guard page catches a stack that overflows, and costs two of the process's memory mappings. */
GxFiber *gx_fiber_new(gboolean guarded);
void gx_fiber_free(GxFiber *fiber);

/* Makes the next resume call `function`, which must end by suspending and never return. */
void gx_fiber_reset(GxFiber *fiber, void (*function)(gpointer data), gpointer data);

/* Runs the fiber until it suspends itself. */
void gx_fiber_resume(GxFiber *fiber);
void gx_fiber_suspend(GxFiber *fiber);

/* AddressSanitizer cannot follow a change of stack, so it leaves alone what runs on a fiber. */
#define GX_ON_FIBER __attribute__((no_sanitize("address")))
