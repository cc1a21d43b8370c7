#include "app/chart-view.h"

#include "app/widgets.h"

#include <math.h>

/* Type grows with the chart beyond this size, so that a maximised window reads from afar. */
#define PLAIN_WIDTH 1000.0
#define PLAIN_HEIGHT 600.0

struct _GxChartView {
    GtkDrawingArea parent;
    GxFigure *figure;
    double pointer_x, pointer_y;
    GxShape pointed_size;
};

static guint size_picked_signal;

G_DEFINE_FINAL_TYPE(GxChartView, gx_chart_view, GTK_TYPE_DRAWING_AREA)

/* The height of the desktop's own type. */
static double font_pixels(GtkWidget *widget)
{
    PangoContext *context = gtk_widget_get_pango_context(widget);
    const PangoFontDescription *font = pango_context_get_font_description(context);
    double size = pango_units_to_double(pango_font_description_get_size(font));
    return pango_font_description_get_size_is_absolute(font) ? size : size * 96 / 72;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    GxChartView *self = GX_CHART_VIEW(area);
    if (!self->figure)
        return;
    double growth = MIN(width / PLAIN_WIDTH, height / PLAIN_HEIGHT);
    double em =
        1.05 * font_pixels(GTK_WIDGET(self)) * MAX(growth, width < 0.8 * PLAIN_WIDTH ? 0.88 : 1);

    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, width, height, em,
                   adw_style_manager_get_dark(adw_style_manager_get_default()));
    canvas.pointer_x = self->pointer_x;
    canvas.pointer_y = self->pointer_y;
    gx_figure_draw(self->figure, &canvas, FALSE);
    self->pointed_size = canvas.pointed_size;
    gx_canvas_clear(&canvas);
}

void gx_chart_view_set_figure(GxChartView *self, GxFigure *figure)
{
    g_clear_pointer(&self->figure, gx_figure_free);
    self->figure = figure;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   figure->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   figure->note ? figure->note : "", -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

const GxFigure *gx_chart_view_get_figure(GxChartView *self)
{
    return self->figure;
}

GxShape gx_chart_view_get_pointed_size(GxChartView *self)
{
    return self->pointed_size;
}

static void on_motion(GxChartView *self, double x, double y)
{
    if (x == self->pointer_x && y == self->pointer_y)
        return;
    self->pointer_x = x;
    self->pointer_y = y;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(GxChartView *self)
{
    on_motion(self, NAN, NAN);
}

static void on_click(GxChartView *self)
{
    if (self->pointed_size.rank > 0)
        g_signal_emit(self, size_picked_signal, 0);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&GX_CHART_VIEW(object)->figure, gx_figure_free);
    G_OBJECT_CLASS(gx_chart_view_parent_class)->finalize(object);
}

static void gx_chart_view_class_init(GxChartViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    size_picked_signal = gx_signal_new(klass, "size-picked");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void gx_chart_view_init(GxChartView *self)
{
    self->pointer_x = self->pointer_y = NAN;
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);

    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
}
