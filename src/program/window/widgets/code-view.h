/* A view of source code, coloured to suit the desktop's theme, in which lines can be highlighted.
 * Lines count from 1. It emits "moved" when the cursor moves to another line. */
#pragma once

#include <gtksourceview/gtksource.h>

#define GX_TYPE_CODE_VIEW (gx_code_view_get_type())
G_DECLARE_FINAL_TYPE(GxCodeView, gx_code_view, GX, CODE_VIEW, GtkSourceView)

typedef enum {
    GX_HIGHLIGHT_LINKED,
    GX_HIGHLIGHT_ADDED,
    GX_HIGHLIGHT_REMOVED,
    GX_HIGHLIGHT_WARNING,
    GX_HIGHLIGHT_ERROR,
} GxHighlight;

GtkTextBuffer *gx_code_view_get_buffer(GxCodeView *self);

/* Replaces the text, and removes all highlights. The view keeps its position if the text is
 * unchanged. */
void gx_code_view_show(GxCodeView *self, const char *text, gboolean is_cuda);

/* `tooltip` may be NULL. */
void gx_code_view_highlight(GxCodeView *self, int line, GxHighlight highlight, const char *tooltip);

/* Removes every highlight of one kind. */
void gx_code_view_unhighlight(GxCodeView *self, GxHighlight highlight);

/* Returns the cursor's line. */
int gx_code_view_get_line(GxCodeView *self);
void gx_code_view_scroll_to(GxCodeView *self, int line);

/* Moves the cursor to the line, and scrolls to it. */
void gx_code_view_go_to(GxCodeView *self, int line);

/* Returns the buffer's whole text, which the caller frees. */
char *gx_buffer_dup_text(GtkTextBuffer *buffer);
