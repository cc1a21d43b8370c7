#include "program/window/kernel/editor.h"

#include "common/cxx/diagnostic.h"
#include "common/user-code/user-code.h"
#include "program/window/exec/examples.h"
#include "program/window/page/page-stack.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

#define MAX_MESSAGES 30
/* The messages may take this share of the editor, or this height if that is more. */
#define MESSAGES_SHARE 0.4
#define MESSAGES_HEIGHT 130
#define FIRST_WORDS_BYTES 16
#define LINE_KEY "gx-line"

struct _GxEditor {
    GtkBox parent;
    GtkMenuButton *new_menu;
    GtkLabel *title, *error_label;
    GtkWidget *consent, *conflict, *message_scroller;
    GtkListBox *messages;
    GxCodeView *view;

    GxDocument *document;
    void (*replace)(gpointer data);
    gpointer data;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxEditor, gx_editor, GTK_TYPE_BOX)

GxDocument *gx_editor_get_document(GxEditor *self)
{
    return self->document;
}

GxCodeView *gx_editor_get_view(GxEditor *self)
{
    return self->view;
}

void gx_editor_show_error(GxEditor *self, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    gx_label_show(self->error_label, valid);
}

static void on_changed(gpointer editor)
{
    GxEditor *self = editor;
    const GxDocument *document = self->document;
    g_autofree char *title = g_strconcat(gtk_text_buffer_get_modified(document->buffer) ? "• " : "",
                                         document->name, NULL);
    gtk_label_set_text(self->title, title);
    gtk_widget_set_visible(self->consent, !document->is_allowed);
    gtk_widget_set_visible(self->conflict, document->has_conflict);
    g_signal_emit(self, changed_signal, 0);
}

static void on_allow(GxEditor *self)
{
    self->document->is_allowed = TRUE;
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    on_changed(self);
}

static void on_reload(GxEditor *self)
{
    gx_document_reload(self->document);
}

static void on_keep(GxEditor *self)
{
    self->document->has_conflict = FALSE;
    on_changed(self);
}

static void save_to(const char *path, gpointer editor)
{
    g_autoptr(GError) error = NULL;
    GxDocument *document = GX_EDITOR(editor)->document;
    if (path &&
        (gx_file_is_same(path, document->path) ||
         gx_page_stack_check_output(gx_page_stack_of(editor), path, GX_SAVING_OTHER, &error)))
        gx_document_save(document, path, &error);
    gx_editor_show_error(editor, error  ? error->message
                                 : path ? NULL
                                        : _("Choose a folder on this computer."));
}

static void on_save(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const GxDocument *document = GX_EDITOR(widget)->document;
    if (document->path && g_str_equal(action, "editor.save"))
        save_to(document->path, widget);
    else
        gx_file_dialog_save(widget, _("Save Kernel"), document->name, save_to);
}

static void on_discard(GxEditor *self)
{
    gx_editor_show_error(self, NULL);
    self->replace(self->data);
}

void gx_editor_ask_to_replace(GxEditor *self, void (*replace)(gpointer data), gpointer data)
{
    self->replace = replace;
    self->data = data;
    if (!gtk_text_buffer_get_modified(self->document->buffer)) {
        on_discard(self);
        return;
    }
    g_autofree char *body =
        g_strdup_printf(_("“%s” has edits that are not saved."), self->document->name);
    gx_widget_confirm(GTK_WIDGET(self), _("Discard Your Edits?"), body, _("_Discard"),
                      G_CALLBACK(on_discard));
}

/* Rows are reused, so that a row that is being clicked or scrolled to stays in place. */
static GtkWidget *label_at(GxEditor *self, guint index)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->messages, (int)index);
    if (row)
        return gtk_widget_get_last_child(gtk_list_box_row_get_child(row));
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 8, NULL);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                    PANGO_WRAP_WORD_CHAR, "width-chars", 24, "hexpand", TRUE, NULL);
    gtk_box_append(box, g_object_new(GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    gtk_box_append(box, label);
    gtk_list_box_append(self->messages, GTK_WIDGET(box));
    return label;
}

/* A remark may begin with "On line 5", in any language. */
static gboolean starts_with_its_line(const GxDiagnostic *message)
{
    gsize at = strcspn(message->text, "0123456789");
    return !message->is_error && at > 0 && at < FIRST_WORDS_BYTES && message->text[at - 1] == ' ' &&
           g_ascii_strtoll(message->text + at, NULL, 10) == message->line;
}

static void show_message(GxEditor *self, guint index, const GxDiagnostic *message)
{
    const GxDocument *document = self->document;
    gboolean is_here =
        g_strcmp0(message->file, document->is_formula ? GX_FORMULA_FILE : document->name) == 0;
    g_autofree char *text =
        !is_here ? gx_diagnostic_to_string(message)
        : starts_with_its_line(message)
            ? g_strdup(message->text)
            : g_strdup_printf(_("Line %d: %s"), (int)message->line, message->text);
    GtkWidget *label = label_at(self, index), *icon = gtk_widget_get_prev_sibling(label),
              *box = gtk_widget_get_parent(label);
    const char *style = message->is_error ? "error" : message->file ? "warning" : "dim-label";
    gtk_label_set_text(GTK_LABEL(label), text);
    gtk_image_set_from_icon_name(GTK_IMAGE(icon), message->is_error ? "dialog-error-symbolic"
                                                  : message->file   ? "dialog-warning-symbolic"
                                                                  : "dialog-information-symbolic");
    gtk_widget_set_css_classes(icon, (const char *[]){style, NULL});
    gtk_widget_set_tooltip_text(box, is_here ? _("Click to go to this line") : NULL);
    g_object_set_data(G_OBJECT(box), LINE_KEY, GINT_TO_POINTER(is_here ? message->line : 0));
    if (!is_here)
        return;
    gx_code_view_highlight(self->view, (int)message->line,
                           message->is_error ? GX_HIGHLIGHT_ERROR : GX_HIGHLIGHT_WARNING,
                           message->text);
}

/* A scrolled window ignores wrapping when it asks for its height, so measure the wrapped messages
 * here. */
static void fit_messages(GxEditor *self)
{
    GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(self->message_scroller);
    int least_width = 0, height = 0;
    gtk_widget_measure(GTK_WIDGET(self->messages), GTK_ORIENTATION_HORIZONTAL, -1, &least_width,
                       NULL, NULL, NULL);
    gtk_widget_measure(GTK_WIDGET(self->messages), GTK_ORIENTATION_VERTICAL,
                       MAX(gtk_widget_get_width(GTK_WIDGET(self)), least_width), NULL, &height,
                       NULL, NULL);
    int most =
        MAX(MESSAGES_HEIGHT, (int)(MESSAGES_SHARE * gtk_widget_get_height(GTK_WIDGET(self))));
    /* The least height may never be above the greatest. */
    if (most != gtk_scrolled_window_get_max_content_height(scroller)) {
        gtk_scrolled_window_set_min_content_height(scroller, 0);
        gtk_scrolled_window_set_max_content_height(scroller, most);
    }
    gtk_scrolled_window_set_min_content_height(scroller, MIN(height, most));
}

static void show_messages(GxEditor *self, const GArray *messages, gboolean shows_all)
{
    gx_code_view_unhighlight(self->view, GX_HIGHLIGHT_ERROR);
    gx_code_view_unhighlight(self->view, GX_HIGHLIGHT_WARNING);
    gboolean has_error = messages && gx_diagnostics_first_error(messages);
    guint count = 0;
    for (guint i = 0; messages && i < messages->len; i++) {
        const GxDiagnostic *message = &g_array_index(messages, GxDiagnostic, i);
        if ((shows_all || message->is_error == has_error || !message->file) && count < MAX_MESSAGES)
            show_message(self, count++, message);
    }
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->messages, (int)count));)
        gtk_list_box_remove(self->messages, GTK_WIDGET(row));
    gtk_widget_set_css_classes(GTK_WIDGET(self->messages),
                               (const char *[]){"messages", has_error ? "failure" : NULL, NULL});
    gtk_widget_set_visible(self->message_scroller, count > 0);
    fit_messages(self);
}

void gx_editor_show_messages(GxEditor *self, const GArray *messages)
{
    show_messages(self, messages, FALSE);
}

void gx_editor_show_all_messages(GxEditor *self, const GArray *messages)
{
    show_messages(self, messages, TRUE);
}

/* The messages take their space from the text, and must not hide the line that is being typed. */
static void on_resized(GxEditor *self)
{
    if (self->document && gtk_widget_is_focus(GTK_WIDGET(self->view)))
        gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self->view),
                                     gtk_text_buffer_get_insert(self->document->buffer), 0.05,
                                     FALSE, 0, 0);
}

static void on_message_chosen(GxEditor *self, GtkListBoxRow *row)
{
    int line =
        GPOINTER_TO_INT(g_object_get_data(G_OBJECT(gtk_list_box_row_get_child(row)), LINE_KEY));
    if (line == 0)
        return;
    gx_code_view_go_to(self->view, line);
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

/* Builds the menu of starting points. Its hundred items take a while, so this waits until the menu
 * is opened. */
static void build_new_menu(GtkMenuButton *button, gpointer data)
{
    if (gtk_menu_button_get_menu_model(button))
        return;
    g_autoptr(GMenu) menu = g_menu_new(), programs = g_menu_new(), formulas = g_menu_new(),
                     built_in = g_menu_new();
    gx_menu_append_pair(menu, _("A small kernel"), "kernel.new", GX_STANDALONE_KERNEL, "");
    for (const GxExampleProgram *example = gx_example_programs; example->name; example++)
        g_menu_append(programs, _(example->title),
                      gx_text("win.open-example::%s", example->name).text);
    for (const GxDemo *demo = gx_operation_find(GX_FORMULA_OPERATION, NULL)->demos; demo->name;
         demo++)
        gx_menu_append_pair(formulas, _(demo->title), "kernel.new", GX_FORMULA_OPERATION,
                            demo->name);
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        g_autoptr(GMenuModel) kernels = gx_menu_of_kernels(*operation, "kernel.new");
        if ((*operation)->origin == GX_ORIGIN_BUILT_IN && g_menu_model_get_n_items(kernels) > 0)
            g_menu_append_submenu(built_in, _((*operation)->title), kernels);
    }
    g_menu_append_submenu(menu, _("A whole program"), G_MENU_MODEL(programs));
    g_menu_append_section(menu, _("A formula"), G_MENU_MODEL(formulas));
    g_menu_append_section(menu, _("A built-in kernel"), G_MENU_MODEL(built_in));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void dispose(GObject *object)
{
    GxEditor *self = GX_EDITOR(object);
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document->buffer, self);
    g_clear_pointer(&self->document, gx_document_free);
    G_OBJECT_CLASS(gx_editor_parent_class)->dispose(object);
}

static void gx_editor_class_init(GxEditorClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    changed_signal = gx_signal_new(klass, "changed");

    g_type_ensure(GX_TYPE_CODE_VIEW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "kernel/editor.ui");
    gtk_widget_class_bind_template_child(widget_class, GxEditor, new_menu);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, title);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, error_label);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, consent);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, conflict);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, message_scroller);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, messages);
    gtk_widget_class_bind_template_child(widget_class, GxEditor, view);
    gtk_widget_class_bind_template_callback(widget_class, on_allow);
    gtk_widget_class_bind_template_callback(widget_class, on_reload);
    gtk_widget_class_bind_template_callback(widget_class, on_keep);
    gtk_widget_class_bind_template_callback(widget_class, on_message_chosen);

    gtk_widget_class_install_action(widget_class, "editor.save", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "editor.save-as", NULL, on_save);
}

static void gx_editor_init(GxEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->document = gx_document_new(gx_code_view_get_buffer(self->view), on_changed, self);
    g_signal_connect_swapped(self->document->buffer, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->document->buffer, "modified-changed", G_CALLBACK(on_changed),
                             self);
    g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view)),
                            "notify::page-size", G_CALLBACK(on_resized), self, G_CONNECT_SWAPPED);
    gtk_menu_button_set_create_popup_func(self->new_menu, build_new_menu, NULL, NULL);
}
