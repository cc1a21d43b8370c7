/* A card that shows one number in a large font. */
#pragma once

#include <adwaita.h>

#define GX_TYPE_TILE (gx_tile_get_type())
G_DECLARE_FINAL_TYPE(GxTile, gx_tile, GX, TILE, GtkBox)

/* `share`, from 0 to 1, fills a bar under the number. NAN hides the bar. */
void gx_tile_set(GxTile *self, const char *label, const char *value, double share);
