/* The launch map's explanations: which elements a thread accessed, and which threads accessed an
 * element. */
#pragma once

#include "program/chart/inspect/inspect-figure.h"

gboolean gx_access_has_element(const GxThreadAccess *access, gint64 element);

/* Returns a heading and some lines about a GX_ITEM_THREAD or a GX_ITEM_ELEMENT. The caller frees
 * them. */
GStrv gx_launch_map_explain(const GxInspection *inspection, GxShape item);
