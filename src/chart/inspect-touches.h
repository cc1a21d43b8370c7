/* For the launch map: what a thread touched, and who touched an element, in words. */
#pragma once

#include "chart/inspect.h"

gboolean gx_touch_holds(const GxTouch *touch, gint64 element);

/* A heading and some lines, about a GX_ITEM_THREAD or a GX_ITEM_ELEMENT. */
GStrv gx_inspect_explain(const GxInspection *inspection, GxShape item);
