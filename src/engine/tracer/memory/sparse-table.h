/* Very large tables, of which only the pages that are used take memory. */
#pragma once

#include <glib.h>

/* Returns a table filled with zeros. Like g_malloc(), it ends the process if it fails. */
void *gx_sparse_table_new(gsize bytes);

/* `table` may be NULL. `bytes` is the size that it was made with. */
void gx_sparse_table_free(void *table, gsize bytes);
