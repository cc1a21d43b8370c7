/* The actions of the window's Export menu. They act on the page in view. */
#pragma once

#include "program/window/page/page-stack.h"

/* Adds the actions to a window, and from then on enables those that the page in view supports. */
void gx_export_actions_add(GActionMap *window, GxPageStack *pages);
