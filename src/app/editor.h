/* A document, with its buttons and the compiler's messages. It emits "changed" when the text or
 * the document has, and "moved" when the cursor comes to another line. */
#pragma once

#include "app/code-view.h"
#include "app/document.h"

#define GX_TYPE_EDITOR (gx_editor_get_type())
G_DECLARE_FINAL_TYPE(GxEditor, gx_editor, GX, EDITOR, GtkBox)

GxDocument *gx_editor_get_document(GxEditor *self);
GxCodeView *gx_editor_get_view(GxEditor *self);

/* Calls `replace` at once, or when the user has agreed to lose the unsaved edits. */
void gx_editor_ask_to_replace(GxEditor *self, void (*replace)(gpointer asker), gpointer asker);

/* A GArray of GxDiagnostic, or NULL for none. */
void gx_editor_show_messages(GxEditor *self, const GArray *messages);

/* About the file. It stays until the document is saved or replaced. */
void gx_editor_complain(GxEditor *self, const char *text);
