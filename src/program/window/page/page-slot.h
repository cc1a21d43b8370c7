/* A page's place in the window's template. The property "page-type" names the page's class. A slot
 * stays empty until its page is first needed, which keeps the program's start short. */
#pragma once

#include "program/window/page/page.h"

#define GX_TYPE_PAGE_SLOT (gx_page_slot_get_type())
G_DECLARE_FINAL_TYPE(GxPageSlot, gx_page_slot, GX, PAGE_SLOT, AdwBin)

struct _GxPageSlot {
    AdwBin parent;
    GxPageClass *page_class;
    GxPage *page; /* the slot's child, or NULL until GxPageStack has built it */
};
