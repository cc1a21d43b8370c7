/* The code editor: a document, its buttons and the compiler's messages. It emits "changed" when the
 * text or the document changes. */
#pragma once

#include "program/window/kernel/document.h"
#include "program/window/widgets/code-view.h"

#define GX_TYPE_EDITOR (gx_editor_get_type())
G_DECLARE_FINAL_TYPE(GxEditor, gx_editor, GX, EDITOR, GtkBox)

GxDocument *gx_editor_get_document(GxEditor *self);
GxCodeView *gx_editor_get_view(GxEditor *self);

/* Calls `replace` at once if there are no unsaved edits, and otherwise when the user agrees to
 * discard them. */
void gx_editor_ask_to_replace(GxEditor *self, void (*replace)(gpointer data), gpointer data);

/* `messages` is a GArray of GxDiagnostic, or NULL for none. If it has an error, the first function
 * leaves out the warnings, which are mostly its consequences. */
void gx_editor_show_messages(GxEditor *self, const GArray *messages);
void gx_editor_show_all_messages(GxEditor *self, const GArray *messages);

/* Shows an error about the file until the document is saved or replaced. NULL hides it. */
void gx_editor_show_error(GxEditor *self, const char *text);
