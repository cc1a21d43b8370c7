/* Source code, coloured to suit the desktop, with lines that can be tinted. Lines count from 1. It
 * emits "moved" when the cursor comes to another line. */
#pragma once

#include <gtksourceview/gtksource.h>

#define GX_TYPE_CODE_VIEW (gx_code_view_get_type())
G_DECLARE_FINAL_TYPE(GxCodeView, gx_code_view, GX, CODE_VIEW, GtkSourceView)

typedef enum {
    GX_TINT_LINKED,
    GX_TINT_ADDED,
    GX_TINT_REMOVED,
    GX_TINT_WARNING,
    GX_TINT_ERROR,
} GxTint;

GtkTextBuffer *gx_code_view_get_buffer(GxCodeView *self);

/* Leaves the view where it is if the text is the same. The tints go in any case. */
void gx_code_view_show(GxCodeView *self, const char *text, gboolean is_cuda);

/* `tooltip` may be NULL. */
void gx_code_view_tint(GxCodeView *self, int line, GxTint tint, const char *tooltip);
void gx_code_view_clear(GxCodeView *self, GxTint tint);

int gx_code_view_get_line(GxCodeView *self);
void gx_code_view_scroll_to(GxCodeView *self, int line);

char *gx_buffer_dup_text(GtkTextBuffer *buffer);
