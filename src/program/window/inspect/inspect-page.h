/* The page that traces a kernel, and traces it again whenever its form changes. Its actions are
 * "run", "check-all" and "stop". */
#pragma once

#include "program/window/page/page.h"

#define GX_TYPE_INSPECT_PAGE (gx_inspect_page_get_type())
G_DECLARE_FINAL_TYPE(GxInspectPage, gx_inspect_page, GX, INSPECT_PAGE, GxPage)

/* Comes into view with the Kernel page's code, on the tab of this name. */
void gx_inspect_page_show_user_code(GxInspectPage *self, const char *view);
