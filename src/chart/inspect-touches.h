/* The launch map's explanations: which elements a thread accessed, and which threads accessed an
 * element. */
#pragma once

#include "chart/inspect.h"

gboolean gx_touch_holds(const GxTouch *touch, gint64 element);

/* Returns a heading and some lines about a GX_ITEM_THREAD or a GX_ITEM_ELEMENT. The caller frees
 * them. */
GStrv gx_inspect_explain(const GxInspection *inspection, GxShape item);
