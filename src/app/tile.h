/* One figure, shown large. */
#pragma once

#include <adwaita.h>

#define GX_TYPE_TILE (gx_tile_get_type())
G_DECLARE_FINAL_TYPE(GxTile, gx_tile, GX, TILE, GtkBox)

/* `share` fills a bar under the figure; NAN shows none. */
void gx_tile_set(GxTile *self, const char *label, const char *value, double share);
