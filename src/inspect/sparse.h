/* Tables as long as an array, of which only the pages that are touched take memory. */
#pragma once

#include <glib.h>

/* Returns zeros. Like g_malloc(), it ends the process if it fails. */
void *gx_sparse_new(gsize bytes);

/* `table` may be NULL. */
void gx_sparse_free(void *table, gsize bytes);
