/* A card that shows one number in a large font. */
#pragma once

#include <adwaita.h>

#define GX_TYPE_STAT_CARD (gx_stat_card_get_type())
G_DECLARE_FINAL_TYPE(GxStatCard, gx_stat_card, GX, STAT_CARD, GtkBox)

/* `share`, from 0 to 1, fills a bar under the number. NAN hides the bar. */
void gx_stat_card_set(GxStatCard *self, const char *label, const char *value, double share);
