/* Puts a grid's calls of printf in an order that a GPU could give them: by block, then by warp
 * between two barriers, with a warp's lanes making each call together. */
#pragma once

#include <glib.h>

typedef struct {
    char *text;
    int length;
    const void *caller;
    int line; /* which stands for the call in the source; gx_prints_join() sets it */
    guint64 block;
    guint64 barriers; /* how many the block had passed */
    guint thread;
    guint64 number; /* it rises with each call */
} GxPrint;

/* Sorts an array of GxPrint, and appends their texts to `text`. */
void gx_prints_join(GArray *prints, GString *text);
