/* The launch map: draws the threads beside the arrays, and explains one thread or element. */
#include "program/chart/draw/plot.h"
#include "program/chart/inspect/launch-map-cells.h"
#include "program/chart/inspect/launch-map-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ARRAYS 4
#define LINE_EMS 1.35
#define MOST_STRETCH 5.0

static GxShape extent_of(const GxInspection *inspection)
{
    GxShape extent = {3};
    for (guint i = 0; i < 3; i++)
        extent.n[i] = MAX(inspection->grid.n[i] * inspection->block.n[i],
                          gx_shape_at(&inspection->wanted, i));
    return extent;
}

gint64 gx_launch_map_layers(const GxInspection *inspection)
{
    return (gint64)extent_of(inspection).n[2];
}

static gboolean is_flat(const GxLaunchMap *map)
{
    return map->extent.n[1] == 1 && map->extent.n[2] == 1;
}

static gboolean is_shown(const GxInspection *inspection, guint index)
{
    gboolean is_used = GX_ARRAY_AT(inspection, index)->is_result;
    GX_FOR_ALL (GxElementRange, range, inspection->ranges)
        is_used |= range->array == index;
    return is_used;
}

/* For a one-dimensional launch, every array is drawn as one row. */
static GxLaunchPanel panel_for(const GxLaunchMap *map, guint index)
{
    const GxShape *shape = &GX_ARRAY_AT(map->kernels[0], index)->shape;
    if (is_flat(map) || shape->rank < 2)
        return (GxLaunchPanel){(int)index, (gint64)gx_shape_volume(shape), 1};
    return (GxLaunchPanel){(int)index, (gint64)shape->n[shape->rank - 1],
                           (gint64)shape->n[shape->rank - 2],
                           shape->rank == 3 ? MIN(map->layer, (gint64)shape->n[0] - 1) : 0};
}

/* Cells are square, unless that would make the panel a thin strip. */
static GxRect fit(GxRect room, const GxLaunchPanel *panel)
{
    double aspect =
        CLAMP((double)panel->columns / (double)panel->rows, 1 / MOST_STRETCH, MOST_STRETCH);
    double width = MIN(room.width, room.height * aspect);
    return (GxRect){room.x, room.y, width, width / aspect};
}

static GxRect place_panel(const GxLaunchMap *map, const GxLaunchPanel *panels, guint index,
                          guint count, GxRect area, double em)
{
    double heading = GX_HEADING_EMS * em, gap = 1.2 * em;
    if (is_flat(map)) {
        double pitch = area.height / count;
        return (GxRect){area.x, area.y + index * pitch + heading, area.width,
                        pitch - heading - 0.2 * em};
    }
    double share = count == 1 ? 1 : count == 3 ? 0.62 : 0.48;
    GxRect threads =
        fit((GxRect){area.x, area.y + heading, share * area.width, area.height - heading}, panels);
    if (index == 0)
        return threads;

    /* Choose the number of columns that makes the arrays largest. */
    GxRect best = {0};
    double left = area.x + MAX(threads.width, 0.3 * area.width) + gap;
    for (guint across = 1; across < count; across++) {
        guint down = (count - 2) / across + 1, column = (index - 1) % across,
              row = (index - 1) / across;
        double width = (area.x + area.width - left + gap) / across, height = area.height / down;
        GxRect room = {left + column * width, area.y + row * height + heading, width - gap,
                       height - heading};
        if (fit(room, &panels[1]).width > fit(best, &panels[1]).width)
            best = room;
    }
    return fit(best, &panels[index]);
}

static GxText range_of(const GxCellAxis *axis)
{
    return gx_text("%s–%s", gx_format_count(floor(axis->from)).text,
                   gx_format_count(ceil(axis->to) - 1).text);
}

static void draw_heading(const GxLaunchMap *map, const GxLaunchPanel *panel, GxCanvas *canvas)
{
    const GxCellMap *cells = &panel->cells;
    const GxTracedArray *array =
        panel->array < 0 ? NULL : GX_ARRAY_AT(map->kernels[0], panel->array);
    GxText text = array ? gx_text("%s", array->name) : gx_text("%s", _("Threads"));
    if (!gx_zoom_is_whole(canvas->zoom))
        text = panel->rows > 1 ? gx_text("%s · x %s, y %s", text.text, range_of(&cells->x).text,
                                         range_of(&cells->y).text)
                               : gx_text("%s · %s", text.text, range_of(&cells->x).text);
    else if (array && array->shape.rank > 0)
        text = gx_text("%s · %s", text.text, gx_format_shape(&array->shape).text);
    if (map->extent.n[2] > 1)
        text = gx_text("%s · z %s", text.text, gx_format_count((double)panel->layer).text);
    GxRect room = cells->rect;
    room.width = MAX(room.width, 9 * canvas->em);
    gx_plot_heading(canvas, room, text.text, GX_BADGE_NONE);
}

static void draw_explanation(const GxLaunchMap *map, GxCanvas *canvas, GxShape item, GxRect box)
{
    g_auto(GStrv) lines = gx_launch_map_explain(map->kernels[0], item);
    double em = canvas->em;
    gx_canvas_fill_rounded(canvas, box, 0.4 * em, canvas->palette->tint, 1);
    for (int i = 0; lines[i]; i++) {
        gboolean is_code = g_str_has_prefix(lines[i], "blockIdx");
        gx_canvas_text(canvas, lines[i], box.x + 0.8 * em,
                       box.y + 0.4 * em + (i + 0.5) * LINE_EMS * em,
                       (GxTextStyle){is_code ? 0.9 : 0.95, i == 0, .align_y = 0.5,
                                     .max_width = box.width - 1.6 * em, .is_code = is_code});
    }
}

/* Idle threads reach beyond the data. An array shows the part that lies under the threads shown. */
static GxZoom zoom_of(const GxLaunchMap *map, const GxLaunchPanel *panel, GxZoom zoom)
{
    const GxShape *wanted = &map->kernels[0]->wanted;
    zoom = gx_zoom_normalise(zoom);
    if (panel->array < 0 || wanted->rank == 0)
        return zoom;
    double x = (double)map->extent.n[0] / (double)wanted->n[0],
           y = (double)map->extent.n[1] / (double)wanted->n[1];
    return (GxZoom){zoom.left * x, zoom.right * x, 1 - (1 - zoom.bottom) * y,
                    1 - (1 - zoom.top) * y};
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    const GxLaunchMap *map = figure->data;
    const GxInspection *inspection = map->kernels[0];
    GxLaunchPanel panels[1 + MAX_ARRAYS] = {
        {-1, (gint64)map->extent.n[0], (gint64)map->extent.n[1], map->layer}};
    guint count = 1;
    for (guint i = 0; i < inspection->arrays->len && count <= MAX_ARRAYS; i++)
        if (is_shown(inspection, i))
            panels[count++] = panel_for(map, i);

    double em = canvas->em,
           below = ((3 + MAX(gx_shape_trim(&map->extent).rank, 1)) * LINE_EMS + 0.8) * em;
    GxShape item = map->pinned;
    area.height -= below + 0.7 * em;
    for (guint i = 0; i < count; i++) {
        gint64 x = 0, y = 0;
        gx_cell_map_init(&panels[i].cells, canvas, place_panel(map, panels, i, count, area, em),
                         zoom_of(map, &panels[i], canvas->zoom), panels[i].columns, panels[i].rows,
                         canvas->palette->grid);
        if (gx_cell_map_hovered(&panels[i].cells, canvas, &x, &y))
            canvas->pointed_item = gx_launch_map_item_at(map, &panels[i], x, y);
    }
    item = canvas->pointed_item.rank > 0 ? canvas->pointed_item : item;
    for (guint i = 0; i < count; i++) {
        gx_launch_map_draw_panel(map, &panels[i], canvas, item);
        draw_heading(map, &panels[i], canvas);
        gx_cell_map_clear(&panels[i].cells);
    }
    draw_explanation(map, canvas, item,
                     (GxRect){area.x, area.y + area.height + 0.7 * em, area.width, below});
}

/* Returns the number of idle threads, or -1 if it is not known. */
static double count_idle(const GxInspection *inspection)
{
    double threads = gx_shape_volume(&inspection->grid) * gx_shape_volume(&inspection->block),
           busy = 1;
    if (inspection->is_whole && inspection->blocks->len == inspection->blocks_traced) {
        GX_FOR_ALL (GxTracedBlock, block, inspection->blocks)
            for (int warp = 0; warp < GX_WARP; warp++)
                threads -= __builtin_popcount(block->busy[warp]);
        return threads;
    }
    for (guint i = 0; i < inspection->wanted.rank; i++)
        busy *=
            (double)MIN(inspection->wanted.n[i], inspection->grid.n[i] * inspection->block.n[i]);
    return inspection->wanted.rank > 0 ? threads - busy : -1;
}

static void add_use_to_legend(GxFigure *figure, gint64 use)
{
    if (use == GX_WAS_READ)
        gx_figure_add_patch(figure, _("read"), GX_MAP_READ);
    else if (use == GX_WAS_WRITTEN)
        gx_figure_add_patch(figure, _("written"), GX_MAP_WRITTEN);
    else
        gx_figure_add_patch(figure, _("read and written"), GX_MAP_UPDATED);
}

static void add_text(GxFigure *figure, const GxLaunchMap *map)
{
    const GxInspection *inspection = map->kernels[0];
    double idle = count_idle(inspection);
    GxText grid = gx_format_launch(&inspection->grid), block = gx_format_launch(&inspection->block),
           threads = gx_format_count(gx_shape_volume(&inspection->grid) *
                                     gx_shape_volume(&inspection->block));
    figure->title =
        idle < 0
            ? g_strdup_printf(_("A grid of %s and a block of %s make %s threads."), grid.text,
                              block.text, threads.text)
            : g_strdup_printf(_("A grid of %s and a block of %s make %s threads, %s of them idle."),
                              grid.text, block.text, threads.text,
                              idle > 0 ? gx_format_count(idle).text : C_("idle threads", "none"));
    if (g_str_equal(threads.text, "1"))
        gx_figure_set_title(figure, g_strdup(_("The launch has a single thread.")));
    gboolean misses = FALSE;
    for (guint i = 0; i < 3; i++)
        misses |= map->extent.n[i] > inspection->grid.n[i] * inspection->block.n[i];
    for (guint i = 0; i < inspection->arrays->len; i++) {
        gint64 count = gx_launch_map_count_unwritten(inspection, i);
        misses |= count > 0;
        if (count > 0)
            gx_figure_add_note(figure,
                               gx_text(ngettext("Nobody writes %s element of “%s”.",
                                                "Nobody writes %s elements of “%s”.", count),
                                       gx_format_count((double)count).text,
                                       GX_ARRAY_AT(inspection, i)->name)
                                   .text);
    }
    if (inspection->is_traced && !inspection->is_whole)
        gx_figure_add_note(figure, _("Sampled: the pale blocks were not traced, and the arrays "
                                     "show what the others touched."));

    gx_figure_add_patch(figure, _("full warps"), GX_MAP_WARP);
    gx_figure_add_patch(figure, _("partly filled warps"), GX_MAP_PART_WARP);
    gx_figure_add_patch(figure, _("idle threads"), GX_MAP_IDLE);
    GX_FOR_ALL (GxElementRange, range, inspection->ranges)
        if (range == (GxElementRange *)inspection->ranges->data || range->use != range[-1].use)
            add_use_to_legend(figure, range->use & 3);
    if (misses)
        gx_figure_add_patch(figure, _("left out"), GX_MAP_MISSED);
}

/* Chooses a thread whose coordinates are not all 0, so that the example shows how its index is
 * computed. */
static GxShape choose_thread(const GxLaunchMap *map)
{
    const GxInspection *inspection = map->kernels[0];
    GxShape thread = {3,
                      {inspection->block.n[0] / 3, inspection->block.n[1] / 3,
                       map->layer % inspection->block.n[2]}};
    gint64 block = 0;
    double nearest = INFINITY;
    GX_FOR_ALL (GxTracedBlock, each, inspection->blocks) {
        GxShape at = gx_coordinates_of(each->block, &inspection->grid);
        double distance = at.n[2] == map->layer / inspection->block.n[2] ? 0 : 10;
        for (int i = 0; i < 2; i++)
            distance += fabs((double)at.n[i] / (double)inspection->grid.n[i] - 0.3);
        if (each->has_accesses && distance < nearest) {
            nearest = distance;
            block = each->block;
        }
    }
    return (GxShape){3, {GX_ITEM_THREAD, block, gx_linear_index(&thread, &inspection->block)}};
}

static void free_map(gpointer map)
{
    g_hash_table_unref(((GxLaunchMap *)map)->blocks);
    gx_inspect_figure_free_data(map);
}

GxFigure *gx_launch_map_figure(GxInspection *inspection, GxShape pinned, gint64 layer)
{
    GxFigure *figure = gx_inspect_figure_new(draw, inspection, NULL, sizeof(GxLaunchMap));
    figure->free_data = free_map;
    GxLaunchMap *map = figure->data;
    map->extent = extent_of(inspection);
    map->layer = CLAMP(layer, 0, (gint64)map->extent.n[2] - 1);
    map->pinned = pinned.rank > 0 ? pinned : choose_thread(map);
    map->blocks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GX_FOR_ALL (GxTracedBlock, block, inspection->blocks)
        g_hash_table_insert(map->blocks, GSIZE_TO_POINTER(block->block),
                            g_memdup2(block, sizeof *block));
    add_text(figure, map);
    return figure;
}
