/* The timeline of a whole program: its rows, its first range, and where its events are drawn. */
#include "program/chart/timeline/timeline-figure.h"
#include "program/chart/timeline/timeline-text.h"
#include "support/drawn-text.h"
#include "support/helpers.h"
#include "support/invented-runs.h"

#include <cairo-svg.h>
#include <math.h>

#define WIDTH 1280
#define HEIGHT 720

static const TestPicture slide = {"slide", WIDTH, HEIGHT, 20, .is_export = TRUE};

static const GxTimelineRow *row_at(const GxTimeline *timeline, guint index)
{
    return &g_array_index(timeline->rows, GxTimelineRow, index);
}

static void test_rows(void)
{
    g_autoptr(GxExecReport) report = test_run_of_streams(2, 40, 2);
    g_autoptr(GxTimeline) timeline = gx_timeline_new(report);
    g_assert_cmpuint(timeline->rows->len, ==, 1 + 2 * GX_TIMELINE_MAX_STREAM_ROWS);
    g_assert_cmpuint(row_at(timeline, 0)->spans->len, ==, 240);
    static const struct {
        guint row, n_spans;
        const char *title;
    } expected[] = {{1, 6, "GPU 0 · Default stream"},
                    {2, 6, "GPU 0 · Stream 2"},
                    {16, 30, "GPU 0 · 5 more streams"},
                    {17, 6, "GPU 1 · Stream 1"},
                    {32, 30, "GPU 1 · 5 more streams"}};
    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
        const GxTimelineRow *row = row_at(timeline, expected[i].row);
        GxText title = gx_timeline_row_title(timeline, row);
        g_assert_cmpstr(title.text, ==, expected[i].title);
        g_assert_cmpuint(row->spans->len, ==, expected[i].n_spans);
    }
}

static void test_first_range(void)
{
    g_autoptr(GxExecReport) report = test_run_new();
    test_run_add_call(report, "cudaMemcpy", 3, 10);
    test_run_add_work(
        report, (GxExecEvent){.start_ms = 10, .end_ms = 11, .direction = GX_COPY_HOST_TO_DEVICE});
    report->duration_ms = 3000;
    g_autoptr(GxTimeline) one_copy = gx_timeline_new(report);
    g_assert_cmpfloat_with_epsilon(one_copy->work_range.from_ms, 9.96, 1e-9);
    g_assert_cmpfloat_with_epsilon(one_copy->work_range.to_ms, 11.04, 1e-9);

    /* After two seconds of host code, a kernel of 10 µs would be far less than a pixel wide. */
    test_run_add_call(report, "cudaLaunchKernel", 4, 2000);
    test_run_add_work(report, (GxExecEvent){.start_ms = 2000.01, .end_ms = 2000.02});
    g_autoptr(GxTimeline) with_kernel = gx_timeline_new(report);
    g_assert_cmpfloat_with_epsilon(with_kernel->work_range.from_ms, 1999.9992, 1e-9);
    g_assert_cmpfloat_with_epsilon(with_kernel->work_range.to_ms, 2000.0208, 1e-9);

    g_autoptr(GxFigure) figure = gx_timeline_figure(report);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    g_autoptr(GArray) texts = test_draw_figure(figure, &slide, cr, NULL);
    g_assert_nonnull(test_find_text(
        texts, "21.6 µs of the program’s 3 s; 1 copy or kernel is outside this range"));
    g_assert_nonnull(test_find_text(texts, "+10 µs"));
    g_assert_nonnull(test_find_text(texts, "add"));
    g_assert_nonnull(test_find_text(texts, "Estimated"));
    cairo_destroy(cr);
    cairo_surface_destroy(image);
}

static void test_start_up(void)
{
    g_autoptr(GxExecReport) report = test_run_new();
    const char *const names[] = {"cudaGetDeviceCount", "cudaMalloc", "cudaFree"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        guint index = test_run_add_call(report, names[i], 1, 40 * i);
        GxExecEvent *call = GX_EVENT_AT(report, index);
        call->end_ms = call->start_ms + 40;
        call->estimated = FALSE;
    }
    report->duration_ms = 160;
    GxExecSummary summary = gx_exec_summary_of(report);
    g_autofree char *sentence = gx_exec_summary_sentence(&summary);
    g_assert_cmpstr(sentence, ==, "50% of the time is CUDA’s start-up, in the first calls.");
}

static void test_picking_and_stepping(void)
{
    g_autoptr(GxExecReport) report = test_run_new();
    guint call = test_run_add_call(report, "cudaGraphLaunch", 3, 0),
          kernel = test_run_add_work(report, (GxExecEvent){.start_ms = 2, .end_ms = 2.001}),
          copy = test_run_add_work(
              report,
              (GxExecEvent){.start_ms = 1, .end_ms = 2, .direction = GX_COPY_HOST_TO_DEVICE});
    g_autoptr(GxTimeline) timeline = gx_timeline_new(report);
    const GxTimelineRow *row = row_at(timeline, 1);
    g_assert_cmpuint(gx_timeline_row_pick(row, 1.5, 0.01), ==, copy);
    g_assert_cmpuint(gx_timeline_row_pick(row, 1.995, 0.01), ==, kernel);
    g_assert_cmpuint(gx_timeline_row_pick(row, 0.9, 0.01), ==, GX_NO_EVENT);

    g_assert_cmpuint(gx_timeline_step(timeline, GX_NO_EVENT, FALSE, FALSE), ==, call);
    g_assert_cmpuint(gx_timeline_step(timeline, call, FALSE, FALSE), ==, copy);
    g_assert_cmpuint(gx_timeline_step(timeline, call, FALSE, TRUE), ==, kernel);
    g_assert_cmpuint(gx_timeline_step(timeline, kernel, TRUE, FALSE), ==, copy);
    g_assert_cmpuint(gx_timeline_step(timeline, kernel, FALSE, FALSE), ==, GX_NO_EVENT);
}

/* Draws the figure with the pointer at a place, and returns the canvas as that leaves it. */
static GxCanvas draw(const GxFigure *figure, cairo_surface_t *surface, double x, double y)
{
    cairo_t *cr = cairo_create(surface);
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, WIDTH, HEIGHT, 20, FALSE);
    canvas.pointer_x = x;
    canvas.pointer_y = y;
    gx_figure_draw(figure, &canvas, TRUE);
    gx_canvas_clear(&canvas);
    cairo_destroy(cr);
    cairo_surface_flush(surface);
    return canvas;
}

/* Returns the smallest rectangle that holds all the plot's pixels of a series colour. */
static GxRect find_colour(cairo_surface_t *image, GxRect plot, GxSeriesColour colour)
{
    const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(image);
    int left = WIDTH, right = 0, top = HEIGHT, bottom = 0;
    for (int y = (int)plot.y; y < plot.y + plot.height; y++) {
        for (int x = (int)plot.x; x < plot.x + plot.width; x++) {
            if ((pixels[y * WIDTH + x] & 0xffffff) != gx_palette(FALSE)->series[colour])
                continue;
            left = MIN(left, x), right = MAX(right, x + 1);
            top = MIN(top, y), bottom = MAX(bottom, y + 1);
        }
    }
    return (GxRect){left, top, right - left, bottom - top};
}

static void test_bars_match_their_times(void)
{
    g_autoptr(GxExecReport) report = test_run_of_streams(1, 1, 1);
    g_autoptr(GxTimeline) timeline = gx_timeline_new(report);
    g_autoptr(GxFigure) figure = gx_timeline_figure(report);
    figure->zoom = gx_timeline_zoom_to(timeline, (GxTimeRange){50, 50.2});
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    GxRect plot = draw(figure, image, NAN, NAN).plot;
    static const GxSeriesColour colours[] = {GX_SKY_BLUE, GX_GREEN, GX_YELLOW};
    static const double edges[] = {0.05, 0.55, 0.65, 0.95};
    GxRect bars[3];
    for (int i = 0; i < 3; i++) {
        bars[i] = find_colour(image, plot, colours[i]);
        g_assert_cmpfloat_with_epsilon(bars[i].x, plot.x + edges[i] * plot.width, 2);
        g_assert_cmpfloat_with_epsilon(bars[i].x + bars[i].width,
                                       plot.x + edges[i + 1] * plot.width, 3);
        g_assert_cmpfloat(bars[i].y, >, plot.y + plot.height / 2);
    }
    for (guint i = 0; i < 3; i++) {
        GxShape item =
            draw(figure, image, bars[i].x + bars[i].width / 2, bars[i].y + bars[i].height / 2)
                .pointed_item;
        g_assert_true(gx_shape_equal(&item, &(GxShape){1, {2 * i + 1}}));
    }
    cairo_surface_destroy(image);
}

static cairo_status_t count_bytes(void *count, const unsigned char *bytes, unsigned length)
{
    *(gsize *)count += length;
    return CAIRO_STATUS_SUCCESS;
}

static gsize svg_bytes(guint rounds)
{
    g_autoptr(GxExecReport) report = test_run_of_streams(1, 1, rounds);
    g_autoptr(GxFigure) figure = gx_timeline_figure(report);
    gsize count = 0;
    cairo_surface_t *svg = cairo_svg_surface_create_for_stream(count_bytes, &count, WIDTH, HEIGHT);
    draw(figure, svg, NAN, NAN);
    cairo_surface_destroy(svg);
    return count;
}

static void test_drawing_does_not_grow_with_the_events(void)
{
    gsize for_12_000 = svg_bytes(2000), for_204_000 = svg_bytes(34000);
    g_assert_cmpfloat((double)for_204_000, <, 1.2 * (double)for_12_000);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/timeline/rows", test_rows);
    g_test_add_func("/timeline/first-range", test_first_range);
    g_test_add_func("/timeline/picking-and-stepping", test_picking_and_stepping);
    g_test_add_func("/timeline/bars-match-their-times", test_bars_match_their_times);
    g_test_add_func("/timeline/drawing-does-not-grow", test_drawing_does_not_grow_with_the_events);
    g_test_add_func("/timeline/start-up", test_start_up);
    return test_run();
}
