#include "program/chart/device/memory-diagram.h"

#include "common/device/device-rates.h"
#include "common/util/format.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LEVELS 4

typedef struct {
    const char *name;
    GxText amount;
    const char *reach; /* which threads or cores can use it */
    guint colour;
    double latency_cycles; /* 0 if none is shown */
} Level;

/* A row of identical units (SMs or cores), each with its private levels, above the levels that they
 * all share. */
typedef struct {
    const char *unit_format; /* takes the unit's number */
    gint64 n_units;
    Level per_unit[MAX_LEVELS], common[MAX_LEVELS];
    guint n_per_unit, n_common;
    double clock_ghz;      /* for the latencies; 0 if none are shown */
    double longest_cycles; /* the latency whose bar fills the column */
    gboolean is_calibrated;
} Hierarchy;

#define HOST_COLOUR 0
#define CACHE_COLOUR 3
#define MEMORY_COLOUR 4
#define FAST_COLOUR 5
#define CORE_COLOUR 11

static GxText bytes_text(gint64 bytes)
{
    return bytes > 0 ? gx_format_bytes((double)bytes) : gx_text("%s", _("unknown"));
}

static void describe_gpu(Hierarchy *hierarchy, const GxMachine *machine, const GxDevice *device)
{
    GxCardRates rates = gx_device_rates(device);
    double peak = gx_device_peak_gbytes(device);
    int cores = gx_device_cores_per_sm(device);
    GxText memory = bytes_text(device->memory_bytes),
           l1 = bytes_text((gint64)gx_device_l1_cache_bytes(device));
    *hierarchy = (Hierarchy){
        .unit_format = _("SM %s"),
        .n_units = device->sm_count,
        .per_unit = {{_("Cores"), cores ? gx_format_count(cores) : bytes_text(0),
                      _("Run threads, a warp of 32 at a time"), CORE_COLOUR},
                     {_("Registers"), bytes_text(4 * device->registers_per_sm),
                      _("Private to one thread"), FAST_COLOUR},
                     {_("Shared"), bytes_text(device->shared_bytes_per_sm),
                      _("Shared by the threads of one block"), FAST_COLOUR,
                      rates.shared_latency_cycles},
                     {_("L1 cache"), l1,
                      gx_device_l1_is_unified(device)
                          ? _("Shared memory is taken out of it")
                          : _("Filled by the hardware, not by the program"),
                      CACHE_COLOUR, rates.l1_latency_cycles}},
        .n_per_unit = 4,
        .common = {{_("L2 cache"), bytes_text(device->l2_bytes),
                    _("Serves every SM, when its L1 misses"), CACHE_COLOUR,
                    rates.l2_latency_cycles},
                   {_("Global memory"),
                    peak > 0 ? gx_text(_("%s at %s"), memory.text, gx_format_rate(peak, "B/s").text)
                             : memory,
                    _("DRAM, seen by every thread; holds the arrays"), MEMORY_COLOUR,
                    rates.dram_latency_cycles},
                   {_("Host memory"), bytes_text(machine->cpu.memory_bytes),
                    _("The CPU’s; reached by copying"), HOST_COLOUR}},
        /* The emulator's profile has no host memory, and an integrated GPU's memory is the
         * host's. */
        .n_common = device->kind == GX_DEVICE_CUDA && !device->integrated ? 3 : 2,
        .clock_ghz = rates.clock_ghz,
        .longest_cycles = fmax(fmax(rates.shared_latency_cycles, rates.l1_latency_cycles),
                               fmax(rates.l2_latency_cycles, rates.dram_latency_cycles)),
        .is_calibrated = rates.is_calibrated,
    };
}

static void describe_cpu(Hierarchy *hierarchy, const GxCpu *cpu)
{
    *hierarchy = (Hierarchy){
        .unit_format = _("Core %s"),
        .n_units = cpu->cores,
        .per_unit = {{_("Vectors"), gx_text("%s", cpu->vectors ? cpu->vectors : ""),
                      _("Several numbers in one instruction"), CORE_COLOUR},
                     {_("L1 cache"), bytes_text(cpu->l1_bytes),
                      _("Filled by the hardware, not by the program"), FAST_COLOUR},
                     {_("L2 cache"), bytes_text(cpu->l2_bytes), _("Larger and slower than L1"),
                      FAST_COLOUR}},
        .n_per_unit = 3,
        .common = {{_("L3 cache"), bytes_text(cpu->l3_bytes), _("Shared between cores"),
                    CACHE_COLOUR},
                   {_("Main memory"), bytes_text(cpu->memory_bytes),
                    _("Seen by every core; holds the arrays"), MEMORY_COLOUR}},
        .n_common = 2,
    };
}

static void draw_level(GxCanvas *canvas, const Level *level, GxRect rect)
{
    double em = canvas->em, y = rect.y + rect.height / 2;
    guint32 colour = canvas->palette->series[level->colour];
    gx_canvas_round_rect(canvas, rect, 0.35 * em);
    gx_canvas_colour(canvas, colour, 0.16);
    cairo_fill_preserve(canvas->cr);
    gx_canvas_stroke(canvas, colour, 1, 0.08 * em);

    GxTextStyle name = {.align_y = 0.5}, amount = {.bold = TRUE, .align_y = 0.5};
    double name_width = gx_canvas_text_width(canvas, level->name, name) + 0.6 * em;
    double width = name_width + gx_canvas_text_width(canvas, level->amount.text, amount);
    double x = rect.x + (rect.width - width) / 2;
    gx_canvas_text(canvas, level->name, x, y, name);
    gx_canvas_text(canvas, level->amount.text, x + name_width, y, amount);
}

/* Draws the time, over a bar of that length. */
static void draw_latency(GxCanvas *canvas, const Hierarchy *hierarchy, const Level *level,
                         GxRect cell)
{
    double em = canvas->em, cycles = level->latency_cycles, y = cell.y + cell.height / 2;
    GxRect time =
        gx_canvas_text(canvas, gx_format_duration(cycles / hierarchy->clock_ghz / 1e6).text, cell.x,
                       y + 0.35 * em, (GxTextStyle){.bold = TRUE, .align_y = 1});
    const char *format = ngettext("%s cycle", "%s cycles", (gulong)round(cycles));
    gx_canvas_text(canvas, gx_text(format, gx_format_count(round(cycles)).text).text,
                   cell.x + cell.width, y + 0.3 * em,
                   (GxTextStyle){0.92, .colour = canvas->palette->faint_ink, .align_x = 1,
                                 .align_y = 1, .max_width = cell.width - time.width - 0.3 * em});
    GxRect bar = {cell.x, y + 0.4 * em, cell.width, 0.35 * em};
    gx_canvas_fill(canvas, bar, canvas->palette->tint, 1);
    bar.width *= cycles / hierarchy->longest_cycles;
    gx_canvas_fill(canvas, bar, canvas->palette->series[level->colour], 1);
}

/* The columns of text to the right of the boxes. `latency` may have no width. */
typedef struct {
    GxRect latency, reach;
} Columns;

static void draw_remarks(GxCanvas *canvas, const Hierarchy *hierarchy, const Level *level,
                         const Columns *columns, GxRect row)
{
    if (columns->latency.width > 0 && level->latency_cycles > 0)
        draw_latency(canvas, hierarchy, level,
                     (GxRect){columns->latency.x, row.y, columns->latency.width, row.height});
    gx_canvas_text(canvas, level->reach, columns->reach.x, row.y + row.height / 2,
                   (GxTextStyle){0.92, .colour = canvas->palette->faint_ink, .align_y = 0.5,
                                 .max_width = columns->reach.width, .max_lines = 2});
}

static void draw_link(GxCanvas *canvas, double x, double top, double length)
{
    gx_canvas_colour(canvas, canvas->palette->axis, 1);
    gx_canvas_line(canvas, x, top, x, top + length, 0.22 * canvas->em);
}

static GxRect unit_row(const Hierarchy *hierarchy, GxRect unit, guint level, double em)
{
    double pad = 0.45 * em, title = 1.8 * em, pitch = (unit.height - title) / hierarchy->n_per_unit;
    return (GxRect){unit.x + pad, unit.y + title + level * pitch, unit.width - 2 * pad,
                    pitch - pad};
}

static void draw_unit(GxCanvas *canvas, const Hierarchy *hierarchy, GxRect unit, gint64 number)
{
    gx_canvas_fill_rounded(canvas, unit, 0.5 * canvas->em, canvas->palette->tint, 1);
    gx_canvas_text(canvas,
                   gx_text(hierarchy->unit_format, gx_format_count((double)number).text).text,
                   unit.x + unit.width / 2, unit.y + 0.95 * canvas->em,
                   (GxTextStyle){0.92, TRUE, .align_x = 0.5, .align_y = 0.5});
    for (guint i = 0; i < hierarchy->n_per_unit; i++)
        draw_level(canvas, &hierarchy->per_unit[i], unit_row(hierarchy, unit, i, canvas->em));
}

/* Draws as many units as fit, with dots before the last one if some are left out. */
static void draw_units(GxCanvas *canvas, const Hierarchy *hierarchy, GxRect row, double link)
{
    double em = canvas->em, gap = 0.7 * em;
    gint64 total = MAX(hierarchy->n_units, 1),
           shown = CLAMP((gint64)(row.width / (12 * em)), 1, total);
    double dots = shown < total ? 2 * em : 0;
    GxRect unit = {row.x, row.y, (row.width - dots - (double)(shown - 1) * gap) / (double)shown,
                   row.height};
    for (gint64 i = 1; i <= shown; i++) {
        if (i == shown && dots > 0) {
            gx_canvas_text(canvas, "…", unit.x + (dots - gap) / 2, row.y + row.height / 2,
                           (GxTextStyle){1.3, TRUE, .align_x = 0.5, .align_y = 0.5});
            unit.x += dots;
        }
        draw_unit(canvas, hierarchy, unit, i == shown ? total : i);
        draw_link(canvas, unit.x + unit.width / 2, row.y + row.height, link);
        unit.x += unit.width + gap;
    }
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    const Hierarchy *hierarchy = figure->data;
    double em = canvas->em, link = 0.9 * em, gap = 1.2 * em;
    gboolean has_latencies = hierarchy->clock_ghz > 0;
    Columns columns = {.latency.width = has_latencies ? MIN(9.5 * em, 0.25 * area.width) : 0,
                       .reach.width = MIN(17.5 * em, 0.25 * area.width)};
    columns.reach.x = area.x + area.width - columns.reach.width;
    columns.latency.x = columns.reach.x - (has_latencies ? columns.latency.width + gap : 0);

    double band = (area.height - 3.2 * em - hierarchy->n_common * link) /
                  (hierarchy->n_per_unit + hierarchy->n_common);
    GxRect row = {area.x, area.y, columns.latency.x - gap - area.x,
                  3.2 * em + hierarchy->n_per_unit * band};
    draw_units(canvas, hierarchy, row, link);
    for (guint i = 0; i < hierarchy->n_per_unit; i++)
        draw_remarks(canvas, hierarchy, &hierarchy->per_unit[i], &columns,
                     unit_row(hierarchy, row, i, em));
    if (has_latencies) {
        GxRect above = unit_row(hierarchy, row, 1, em);
        gx_canvas_text(canvas, _("Latency of a load"), columns.latency.x, above.y + above.height,
                       (GxTextStyle){0.92, TRUE, .align_y = 1, .max_width = columns.latency.width});
    }

    for (guint i = 0; i < hierarchy->n_common; i++) {
        row.y += row.height + link;
        row.height = band;
        draw_level(canvas, &hierarchy->common[i], row);
        draw_remarks(canvas, hierarchy, &hierarchy->common[i], &columns, row);
        if (i + 1 < hierarchy->n_common)
            draw_link(canvas, row.x + row.width / 2, row.y + row.height, link);
    }
}

GxFigure *gx_memory_diagram_figure(const GxMachine *machine, const GxDevice *device)
{
    Hierarchy *hierarchy = g_new0(Hierarchy, 1);
    GxFigure *figure = gx_figure_new(draw, hierarchy, g_free);
    if (device)
        describe_gpu(hierarchy, machine, device);
    else
        describe_cpu(hierarchy, &machine->cpu);

    const char *name = device ? gx_device_card(device) : machine->cpu.name;
    figure->title = g_strdup_printf(_("The memory hierarchy of the %s"), name);
    gx_figure_add_note(figure, _("The nearer to the cores, the smaller and the faster."));
    if (device && gx_device_has_file_rates(device))
        gx_figure_add_note(figure, _("The latencies are those in the profile file."));
    else if (hierarchy->clock_ghz > 0)
        gx_figure_add_note(
            figure, hierarchy->is_calibrated
                        ? _("The latencies were measured by calibration, on a card of this model.")
                        : _("The latencies were not measured on this model: they follow from its "
                            "specifications and its architecture."));
    if (device && device->profile_source)
        figure->caption =
            g_strdup_printf(_("From the emulator’s profile, not from this computer. Source: %s"),
                            device->profile_source);
    else if (device)
        figure->caption =
            g_strdup(_("Sizes as the card reports them; L1’s follows from its architecture."));
    else
        figure->caption = g_strdup(_("Sizes as this computer reports them."));
    return figure;
}
