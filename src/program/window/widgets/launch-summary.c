#include "program/window/widgets/launch-summary.h"

#include "common/job/launch-config.h"
#include "program/chart/draw/canvas.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_CELLS 12
#define MAX_LINES 4
#define BUSY_COLOUR 4

struct _GxLaunchSummary {
    GtkBox parent;
    GtkDrawingArea *strip;
    GtkLabel *text;
    /* Along one axis: the blocks that are launched, and the blocks that the elements would fill. */
    double blocks, wanted;
};

G_DEFINE_FINAL_TYPE(GxLaunchSummary, gx_launch_summary, GTK_TYPE_BOX)

static void draw_block(GxLaunchSummary *self, GxCanvas *canvas, GxRect cell, double block)
{
    const GxPalette *palette = canvas->palette;
    gboolean launched = block < self->blocks;
    cairo_save(canvas->cr);
    gx_canvas_round_rect(canvas, cell, 3);
    cairo_clip(canvas->cr);
    gx_canvas_colour(canvas, palette->axis, launched ? 0.45 : 0);
    cairo_paint(canvas->cr);
    gx_canvas_colour(canvas, launched ? palette->series[BUSY_COLOUR] : palette->error, 1);
    cairo_rectangle(canvas->cr, cell.x, cell.y, cell.width * CLAMP(self->wanted - block, 0, 1),
                    cell.height);
    cairo_fill(canvas->cr);
    cairo_restore(canvas->cr);
}

/* A long row shows its first blocks, dots, and its last ones. */
static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    GxLaunchSummary *self = data;
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, width, height, height,
                   adw_style_manager_get_dark(adw_style_manager_get_default()));
    double total = MAX(self->blocks, ceil(self->wanted));
    int cells = (int)MIN(total, MAX_CELLS), gap = total > MAX_CELLS ? MAX_CELLS - 4 : -1;
    double pitch = (width + 3.0) / cells;
    for (int i = 0; i < cells; i++) {
        GxRect cell = {i * pitch, 0, pitch - 3, height};
        if (i == gap)
            gx_canvas_text(&canvas, "···", cell.x + cell.width / 2, height / 2.0,
                           (GxTextStyle){.bold = TRUE, .align_x = 0.5, .align_y = 0.5});
        else
            draw_block(self, &canvas, cell, i > gap ? total - cells + i : i);
    }
    gx_canvas_clear(&canvas);
}

static void append_line(GString *text, const GxPoint *point)
{
    GxCoverage coverage = gx_launch_coverage(point);
    g_string_append_c(text, '\n');
    g_string_append_printf(text,
                           ngettext("%s: %s block of %s, %s idle", "%s: %s blocks of %s, %s idle",
                                    (gulong)MIN(coverage.blocks, 1e9)),
                           point->variant->name, gx_format_count(coverage.blocks).text,
                           gx_format_launch(&point->block).text,
                           gx_format_count(coverage.idle_threads).text);
}

/* Returns the first kernel's point at the last size, or NULL if the plan has no kernel. */
static const GxPoint *choose_point(const GxPlan *plan)
{
    const GxPoint *chosen = NULL;
    for (guint i = 0; i < plan->points->len; i++) {
        const GxPoint *point = gx_plan_point(plan, i);
        if (point->block.rank > 0 && (!chosen || !gx_shape_equal(&point->size, &chosen->size)))
            chosen = point;
    }
    return chosen;
}

void gx_launch_summary_show(GxLaunchSummary *self, const GxPlan *plan)
{
    gtk_widget_set_child_visible(GTK_WIDGET(self), plan != NULL);
    if (!plan)
        return;
    const GxPoint *first = choose_point(plan);
    gtk_widget_set_visible(GTK_WIDGET(self), first != NULL);
    if (!first)
        return;

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, _("Blocks and idle threads at size %s:"), gx_point_size_text(first).text);
    const GxPoint *end = gx_plan_point(plan, plan->points->len - 1) + 1;
    for (const GxPoint *point = first; point < MIN(end, first + MAX_LINES); point++)
        if (point->block.rank > 0)
            append_line(text, point);
    gtk_label_set_text(self->text, text->str);

    GxCoverage coverage = gx_launch_coverage(first);
    guint axis = 0;
    while (coverage.missed_elements > 0 && axis < 2 &&
           coverage.needed_grid.n[axis] <= first->grid.n[axis])
        axis++;
    self->blocks = (double)first->grid.n[axis];
    self->wanted =
        MIN(coverage.blocks_wanted[axis], coverage.missed_elements > 0 ? INFINITY : self->blocks);
    gtk_widget_queue_draw(GTK_WIDGET(self->strip));
}

static void gx_launch_summary_class_init(GxLaunchSummaryClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "widgets/launch-summary.ui");
    gtk_widget_class_bind_template_child(widget_class, GxLaunchSummary, strip);
    gtk_widget_class_bind_template_child(widget_class, GxLaunchSummary, text);
}

static void gx_launch_summary_init(GxLaunchSummary *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->strip, draw, self, NULL);
}
