#include "program/window/widgets/code-view.h"

#include "program/window/widgets/widget-utils.h"

#define TOOLTIP_KEY "gx-tooltip"

static const struct {
    const char *name, *icon;
    GdkRGBA colour;
} highlights[] = {
    [GX_HIGHLIGHT_LINKED] = {"linked", NULL, {0.21F, 0.52F, 0.89F, 0.2F}},
    [GX_HIGHLIGHT_ADDED] = {"added", NULL, {0.18F, 0.76F, 0.49F, 0.22F}},
    [GX_HIGHLIGHT_REMOVED] = {"removed", NULL, {0.88F, 0.11F, 0.14F, 0.16F}},
    [GX_HIGHLIGHT_WARNING] = {"warning", "dialog-warning-symbolic", {0.96F, 0.76F, 0.07F, 0.25F}},
    [GX_HIGHLIGHT_ERROR] = {"error", "dialog-error-symbolic", {0.88F, 0.11F, 0.14F, 0.2F}},
};

struct _GxCodeView {
    GtkSourceView parent;
    GtkSourceBuffer *buffer; /* which the view owns */
    int line;
};

static guint moved_signal;

G_DEFINE_FINAL_TYPE(GxCodeView, gx_code_view, GTK_SOURCE_TYPE_VIEW)

char *gx_buffer_dup_text(GtkTextBuffer *buffer)
{
    char *text = NULL;
    g_object_get(buffer, "text", &text, NULL);
    return text;
}

GtkTextBuffer *gx_code_view_get_buffer(GxCodeView *self)
{
    return GTK_TEXT_BUFFER(self->buffer);
}

static GtkTextIter start_of(GxCodeView *self, int line)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_line(GTK_TEXT_BUFFER(self->buffer), &place, MAX(line - 1, 0));
    gtk_text_iter_set_line_offset(&place, 0);
    return place;
}

void gx_code_view_unhighlight(GxCodeView *self, GxHighlight highlight)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(GTK_TEXT_BUFFER(self->buffer), &start, &end);
    gtk_source_buffer_remove_source_marks(self->buffer, &start, &end, highlights[highlight].name);
}

void gx_code_view_show(GxCodeView *self, const char *text, gboolean is_cuda)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(self->buffer);
    g_autofree char *before = gx_buffer_dup_text(buffer);
    for (GxHighlight highlight = 0; highlight < G_N_ELEMENTS(highlights); highlight++)
        gx_code_view_unhighlight(self, highlight);
    gtk_source_buffer_set_highlight_syntax(self->buffer, is_cuda);
    if (g_str_equal(before, text))
        return;
    gtk_text_buffer_set_text(buffer, text, -1);
    GtkTextIter start = start_of(self, 1);
    gtk_text_buffer_place_cursor(buffer, &start);
}

void gx_code_view_highlight(GxCodeView *self, int line, GxHighlight highlight, const char *tooltip)
{
    GtkTextIter place = start_of(self, line);
    g_object_set_data_full(G_OBJECT(gtk_source_buffer_create_source_mark(
                               self->buffer, NULL, highlights[highlight].name, &place)),
                           TOOLTIP_KEY, g_strdup(tooltip), g_free);
}

int gx_code_view_get_line(GxCodeView *self)
{
    return self->line;
}

/* Scrolls to a mark and not to an iterator, because the lines may not have been measured yet. */
void gx_code_view_scroll_to(GxCodeView *self, int line)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(self->buffer);
    GtkTextIter place = start_of(self, line);
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self),
                                 gtk_text_buffer_create_mark(buffer, "sought", &place, TRUE), 0.2,
                                 FALSE, 0, 0);
}

void gx_code_view_go_to(GxCodeView *self, int line)
{
    GtkTextIter place = start_of(self, line);
    gtk_text_buffer_place_cursor(GTK_TEXT_BUFFER(self->buffer), &place);
    gx_code_view_scroll_to(self, line);
}

static void on_cursor(GxCodeView *self)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(self->buffer);
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_mark(buffer, &place, gtk_text_buffer_get_insert(buffer));
    if (self->line == gtk_text_iter_get_line(&place) + 1)
        return;
    self->line = gtk_text_iter_get_line(&place) + 1;
    g_signal_emit(self, moved_signal, 0);
}

static char *tooltip_of(GtkSourceMarkAttributes *attributes, GObject *mark)
{
    return g_strdup(g_object_get_data(mark, TOOLTIP_KEY));
}

static void follow_desktop(GxCodeView *self)
{
    gtk_source_buffer_set_style_scheme(
        self->buffer,
        gtk_source_style_scheme_manager_get_scheme(
            gtk_source_style_scheme_manager_get_default(),
            adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark"
                                                                        : "Adwaita"));
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(gx_code_view_parent_class)->constructed(object);
    GxCodeView *self = GX_CODE_VIEW(object);
    GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(GTK_TEXT_VIEW(self)));
    self->buffer = buffer;
    gtk_source_buffer_set_language(buffer, gtk_source_language_manager_get_language(
                                               gtk_source_language_manager_get_default(), "cuda"));
    g_object_set(self, "monospace", TRUE, "tab-width", 4, "top-margin", 6, "bottom-margin", 6,
                 "left-margin", 8, NULL);
    for (GxHighlight highlight = 0; highlight < G_N_ELEMENTS(highlights); highlight++) {
        g_autoptr(GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new();
        gtk_source_mark_attributes_set_background(attributes, &highlights[highlight].colour);
        if (highlights[highlight].icon)
            gtk_source_mark_attributes_set_icon_name(attributes, highlights[highlight].icon);
        g_signal_connect(attributes, "query-tooltip-text", G_CALLBACK(tooltip_of), NULL);
        gtk_source_view_set_mark_attributes(GTK_SOURCE_VIEW(self), highlights[highlight].name,
                                            attributes, (int)highlight);
    }
    g_signal_connect_object(buffer, "notify::cursor-position", G_CALLBACK(on_cursor), self,
                            G_CONNECT_SWAPPED);
    /* GTK measures edited text in an idle function, but after an input event it may draw first. It
     * then measures while drawing, which is too late for the scrollbars. A resize measures the text
     * during layout. Allocating the view alone is not enough, as a scrollbar may appear or go. */
    g_signal_connect_object(buffer, "changed", G_CALLBACK(gtk_widget_queue_resize), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_desktop), self, G_CONNECT_SWAPPED);
    follow_desktop(self);
}

static void gx_code_view_class_init(GxCodeViewClass *klass)
{
    G_OBJECT_CLASS(klass)->constructed = constructed;
    gtk_source_init();
    moved_signal = gx_signal_new(klass, "moved");
}

static void gx_code_view_init(GxCodeView *self)
{
    self->line = 1;
}
