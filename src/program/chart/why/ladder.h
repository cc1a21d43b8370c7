/* Draws the variants that the Why view compares: each one's time, and what limits it. */
#pragma once

#include "program/chart/why/why-rows.h"

/* Fills `area`, heading and axis included, and highlights the row with the index `chosen`. Sets the
 * canvas's `pointed_item` to the index of the row under the pointer. */
void gx_ladder_draw(GxCanvas *canvas, GxRect area, const GArray *rows, guint chosen,
                    const char *heading);
