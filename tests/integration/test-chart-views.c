/* Every view of every operation and demonstration, drawn from real runs and the recordings. */
#include "common/result/report-formats.h"
#include "common/util/language.h"
#include "program/chart/device/memory-diagram.h"
#include "program/chart/draw/colour-map.h"
#include "program/chart/inspect/inspect-charts.h"
#include "program/chart/timeline/timeline-figure.h"
#include "program/chart/views/view-table.h"
#include "program/experiment/panel-grouping.h"
#include "program/recordings/recording-lookup.h"
#include "support/drawn-text.h"
#include "support/helpers.h"
#include "support/invented-runs.h"

#include <locale.h>
#include <math.h>

#define WIDTH 800
#define HEIGHT 500

/* Draws the figure and returns a checksum of the picture. Sets `has_plot` if the figure can be
 * zoomed. */
static char *draw(GxFigure *figure, GxZoom zoom, gboolean *has_plot)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    GxCanvas canvas;
    gx_canvas_init(&canvas, cr, WIDTH, HEIGHT, 13, FALSE);
    canvas.pointer_x = 0.7 * WIDTH;
    canvas.pointer_y = 0.6 * HEIGHT;
    figure->zoom = zoom;
    gx_figure_draw(figure, &canvas, TRUE);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    *has_plot = canvas.plot.width > 0;
    gx_canvas_clear(&canvas);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, cairo_image_surface_get_data(image),
                                               (gsize)WIDTH * HEIGHT * 4);
    cairo_surface_destroy(image);
    return digest;
}

static GPtrArray *panels_of(GxReport *report)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, report);
    return gx_group_into_panels(runs, GX_MAX_PANELS);
}

static GxFigure *figure_of(const GxView *view, GxReport *report)
{
    g_autoptr(GPtrArray) panels = panels_of(report);
    g_assert_true(gx_view_check(view, panels, NULL));
    return gx_view_figure(view, &(GxChartInput){panels});
}

static const char *const locales[] = {"de_DE.UTF-8", "pl_PL.UTF-8", "ja_JP.UTF-8", NULL};

static const TestPicture slide = {"on a slide", 1280, 720, 20, .is_export = TRUE},
                         beside_output = {"beside the output", 400, 380, 13.5},
                         companion = {"as a companion", 330, 330, 13.5},
                         small_window = {"in a small window", 690, 440, 13.5},
                         large_text = {"with very large text", 690, 440, 40};

/* Changes this program's own language. NULL is English. */
static void use_language(const char *locale)
{
    g_assert_nonnull(setlocale(LC_ALL, locale ? locale : "C.UTF-8"));
    (void)setlocale(LC_NUMERIC, "C");
    g_assert_cmpint(gx_language_is_translated(), ==, locale != NULL);
}

static void assert_text_fits(const GxFigure *figure, const char *name, const TestPicture *picture)
{
    g_autofree char *faults = test_find_layout_faults(figure, picture);
    if (!faults)
        return;
    g_test_message("%s %s, in %s: %s", name, picture->name, setlocale(LC_MESSAGES, NULL), faults);
    g_test_fail();
}

/* In every language, no text may overlap other text or leave the picture. */
static void assert_laid_out(const GxView *view, GxReport *report)
{
    g_autoptr(GPtrArray) panels = panels_of(report);
    for (gsize i = 0; i < G_N_ELEMENTS(locales); i++) {
        use_language(locales[i]);
        g_autoptr(GxFigure) figure = gx_view_figure(view, &(GxChartInput){panels});
        GxText name = gx_text("%s of %s", view->name, report->job->operation);
        assert_text_fits(figure, name.text, &slide);
        assert_text_fits(figure, name.text, locales[i] ? &beside_output : &small_window);
        if (!locales[i])
            assert_text_fits(figure, name.text, &large_text);
        figure->is_compact = TRUE;
        if (view->shows_output)
            assert_text_fits(figure, name.text, &companion);
    }
}

/* A view that is offered must have a plot, and zooming, however far, must change the picture. */
static void assert_draws(const GxView *view, GxReport *report)
{
    gboolean has_plot = FALSE;
    g_autoptr(GxFigure) figure = figure_of(view, report);
    g_autofree char *whole = draw(figure, (GxZoom){0}, &has_plot);
    if (view == &gx_output_view &&
        gx_report_entry(report, 0)->point.operation->output_kind == GX_OUTPUT_NUMBER)
        return;
    if (!has_plot || figure->title_is_error)
        g_error("%s of %s has nothing to show: %s", view->name, report->job->operation,
                figure->title);
    g_autofree char *near = draw(figure, (GxZoom){0.3, 0.6, 0.2, 0.7}, &has_plot);
    g_autofree char *deep =
        draw(figure, (GxZoom){0.5, 0.5 + GX_DEEPEST_ZOOM, 0.5, 0.5 + GX_DEEPEST_ZOOM}, &has_plot);
    g_assert_cmpstr(whole, !=, near);
    g_assert_cmpstr(near, !=, deep);
}

/* Returns the job's points with no results. Like any saved run without estimates, it is drawn
 * beside its recording. */
static GxReport *report_without_estimates(GxJob *job)
{
    GxReport *report = test_plan_report(job);
    report->is_saved = TRUE;
    return report;
}

/* Returns a report whose estimates are the recorded times, so that nothing need be compiled. */
static GxReport *report_with_estimates(GxJob *job)
{
    GxReport *report = test_plan_report(job);
    gx_recording_attach(report);
    for (guint i = 0; i < report->entries->len; i++) {
        const GxResult *recorded = gx_report_entry(report, i)->recorded;
        if (!recorded)
            continue;
        GxResult *result = gx_result_new(&gx_report_entry(report, i)->point);
        GxEstimate *estimate = result->estimate = gx_estimate_new();
        estimate->ms = recorded->compute_ms.median;
        estimate->low_ms = 0.8 * estimate->ms;
        estimate->high_ms = 1.25 * estimate->ms;
        estimate->terms[GX_TERM_DRAM] = estimate->ms;
        estimate->upload_ms = recorded->upload_ms;
        estimate->download_ms = recorded->download_ms;
        gx_report_set_result(report, i, result);
    }
    return report;
}

static void assert_draws_estimates(GxJob *job)
{
    g_autoptr(GxReport) report = report_with_estimates(job);
    g_autoptr(GPtrArray) panels = panels_of(report);
    g_assert_cmpuint(panels->len, ==, 1);
    for (const GxView *const *view = gx_views; *view; view++)
        if ((*view)->shows_times && gx_view_check(*view, panels, NULL))
            assert_laid_out(*view, report);
    const GxView *const views[] = {&gx_time_view,       &gx_levels_view, &gx_bars_view,
                                   &gx_throughput_view, &gx_phases_view, &gx_roofline_view};
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        if (!gx_view_check(views[i], panels, NULL))
            continue;
        gboolean has_plot = FALSE;
        g_autoptr(GxFigure) figure = figure_of(views[i], report);
        g_free(draw(figure, (GxZoom){0}, &has_plot));
        g_assert_true(has_plot);
        assert_contains(figure->title, "(estimated)");
    }
}

/* The default sweep is drawn from its recording, and one small size is run for its output. */
static void test_operation(gconstpointer data)
{
    const GxOperation *operation = data;
    g_autoptr(GxJob) job = test_job("%s --device emulator", operation->name);
    g_autoptr(GxReport) plan = report_without_estimates(job);
    assert_draws_estimates(job);
    g_autoptr(GPtrArray) panels = panels_of(plan);
    guint count = 0;
    for (guint i = 0; gx_views[i]; i++) {
        if (gx_views[i]->shows_times && gx_view_check(gx_views[i], panels, NULL)) {
            assert_draws(gx_views[i], plan);
            count++;
        }
    }
    g_assert_cmpuint(count, >=, operation->measures_memory ? 1 : 4);
    if (operation->output_kind == GX_OUTPUT_NONE)
        return;

    /* An output that is saved and read again gives the same picture. */
    g_autoptr(GxJob) small =
        test_job("%s --device emulator --size 128 --variant cpu,naive --budget 0.001 --force",
                 operation->name);
    g_autoptr(GxReport) report = test_run_job(small);
    assert_draws(&gx_output_view, report);
    assert_laid_out(&gx_output_view, report);
    g_autoptr(JsonObject) document = gx_report_to_json(report, TRUE);
    g_autofree char *text = gx_json_print(document, FALSE);
    g_autoptr(GxReport) again = gx_report_parse(text, strlen(text), NULL);
    g_autoptr(GxFigure) before = figure_of(&gx_output_view, report),
                        after = figure_of(&gx_output_view, again);
    g_autofree char *was = draw(before, (GxZoom){0}, &(gboolean){0}),
                    *is = draw(after, (GxZoom){0}, &(gboolean){0});
    g_assert_cmpstr(is, ==, was);
}

static GxReport *report_of_demo(const GxOperation *operation, const GxDemo *demo,
                                const GxView **view)
{
    g_autoptr(GxJob) job = test_job("%s --device emulator --budget 0.01", operation->name);
    gx_job_apply_demo(job, demo);
    *view = gx_view_find(demo->view, NULL);
    g_assert_nonnull(*view);
    return !(*view)->shows_times && !g_str_equal(demo->name, "large")
               ? test_run_job(job)
               : report_without_estimates(job);
}

static void test_demos(void)
{
    static const char *const titles[][2] = {
        {"streams", "overlapped in streams"},
        {"stride", "at stride = 32"},
        {"repeat", "at repeat = 256"},
        {"error", "the error is smallest at h = "},
    };
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        for (const GxDemo *demo = (*each)->demos; demo && demo->name; demo++) {
            const GxView *view;
            g_autoptr(GxReport) report = report_of_demo(*each, demo, &view);
            if (view == &gx_output_view && gx_report_count_results(report) == 0)
                continue;
            assert_draws(view, report);
            assert_laid_out(view, report);
            g_autoptr(GxFigure) figure = figure_of(view, report);
            for (gsize i = 0; i < G_N_ELEMENTS(titles); i++)
                if (g_str_equal(demo->name, titles[i][0]))
                    assert_contains(figure->title, titles[i][1]);
        }
    }
}

static GxInspection *inspect(GxJob *job, guint kernel_index)
{
    g_autoptr(GxInspectRequest) request = gx_inspect_request_start(
        test_client(), job, kernel_index, &(GxTraceOptions){0}, NULL, NULL);
    test_wait_for_inspection(request);
    return gx_inspection_ref(request->inspection);
}

/* Takes ownership of the figure. */
static void assert_page_fits(GxFigure *figure, const char *name)
{
    assert_text_fits(figure, name, &slide);
    assert_text_fits(figure, name, &small_window);
    gx_figure_free(figure);
}

static void test_layout_of_other_pages(void)
{
    g_autoptr(GxJob) pair = test_job(
                         "transpose --device emulator --variant naive,tiled --size 100 --estimate"),
                     short_grid = test_job(
                         "vector-add --device emulator --variant naive --size 1000 --grid 2");
    g_autoptr(GxInspection) naive = inspect(pair, 0), tiled = inspect(pair, 1),
                            wrong = inspect(short_grid, 0);
    GxInspection *const kernels[][2] = {{naive, tiled}, {tiled}, {wrong}};
    const GxMachine *machine = test_machine();
    for (gsize i = 0; i < G_N_ELEMENTS(locales); i++) {
        use_language(locales[i]);
        for (const char *const *view = gx_inspect_view_names; *view; view++)
            for (gsize j = 0; j < G_N_ELEMENTS(kernels); j++)
                assert_page_fits(gx_inspect_view_figure(*view, kernels[j], 0, 0, NULL),
                                 gx_text("Inspect’s %s, case %d,", *view, (int)j).text);
        assert_page_fits(gx_memory_diagram_figure(machine, NULL), "The CPU’s memory");
        assert_page_fits(
            gx_memory_diagram_figure(machine, gx_machine_device(machine, "emulator", NULL)),
            "The GPU’s memory");
    }
}

/* Wave's tuned kernel keeps several steps on the chip, so its counted bytes exceed the peak. */
static void test_above_the_peak(void)
{
    g_autoptr(GxJob) job = test_job("wave --device emulator");
    g_autoptr(GxReport) report = report_with_estimates(job);
    for (const GxView *const *view =
             (const GxView *[]){&gx_throughput_view, &gx_roofline_view, NULL};
         *view; view++) {
        g_autoptr(GxFigure) figure = figure_of(*view, report);
        g_assert_null(strchr(figure->title, '%'));
        assert_contains(figure->note, "reuses data from on-chip memory");
    }
}

static void test_orders_in_the_legend(void)
{
    const GxOperation *operation = gx_operation_find("derivative", NULL);
    const GxView *view;
    g_autoptr(GxReport) report = report_of_demo(operation, operation->demos, &view);
    g_autoptr(GxFigure) figure = figure_of(view, report);
    const GPtrArray *all = ((GxViewData *)figure->data)->x_axis->series;
    g_assert_cmpuint(all->len, ==, 8);
    for (guint i = 0; i < all->len; i++)
        g_assert_true(g_str_has_suffix(((GxSeries *)all->pdata[i])->label,
                                       gx_text("order %c", "1124"[i % 4]).text));
}

/* Elements that no thread wrote show in the picture, along with the warning. */
static void test_wrong_output(gconstpointer type)
{
    g_autoptr(GxJob) job = test_job(
        "hadamard --device emulator --variant cpu,naive --size 64 --block 16x16 --grid 2x4");
    gx_job_set(job, "type", type);
    g_autoptr(GxReport) report = test_run_job(job);
    g_autoptr(GxFigure) figure = figure_of(&gx_output_view, report);
    g_assert_true(figure->title_is_error);
    assert_contains(figure->note, "Bright blue marks");
    const GxPreview *preview = gx_preview_list_find(gx_report_entry(report, 1)->previews, 3);
    g_assert_cmpuint(preview->n_not_finite, ==, 2048);
    g_assert_true(isfinite(gx_preview_pixel(preview, 31, 9, 0).mean) &&
                  isnan(gx_preview_pixel(preview, 32, 9, 0).mean));
}

/* Edges in the alpha channel would make the whole picture transparent. */
static void test_hidden_alpha(void)
{
    for (int is_edges = 0; is_edges < 2; is_edges++) {
        g_autoptr(GxJob) job =
            test_job("image-filter --variant cpu --size 32 --set channels=4 --set filter=%s",
                     is_edges ? "edges" : "blur");
        g_autoptr(GxReport) report = test_run_job(job);
        g_autoptr(GxFigure) figure = figure_of(&gx_output_view, report);
        g_assert_cmpint(strstr(figure->note, "alpha channel") != NULL, ==, is_edges);
    }
}

static void assert_names_a_parameter(const GxOperation *operation, const char *name,
                                     gboolean is_required)
{
    g_assert_true(name ? gx_operation_parameter(operation, name) >= 0 : !is_required);
}

/* Shared code trusts a description to have what the traits of its output call for. */
static void test_descriptions_suit_their_outputs(void)
{
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        const GxOperation *operation = *each;
        const GxOutputTraits *traits = gx_output_traits(operation);
        g_assert_cmpint(traits->evolves, ==, operation->stability.parameter != NULL);
        g_assert_cmpint(traits->is_curve, ==, operation->curve.from != NULL);
        g_assert_true(!traits->is_curve || operation->output_title);
        g_assert_cmpint(traits->best_side > 0, ==, gx_operation_shows_output(operation));
        assert_names_a_parameter(operation, operation->main_parameter,
                                 traits->is_curve || operation->hidden_alpha.choice);
        assert_names_a_parameter(operation, operation->curve.step, FALSE);
        assert_names_a_parameter(operation, operation->curve.scheme, operation->curve.step != NULL);
        const char *plane[] = {operation->plane.x, operation->plane.y, operation->plane.width,
                               operation->plane.max_count};
        for (gsize i = 0; i < G_N_ELEMENTS(plane); i++)
            assert_names_a_parameter(operation, plane[i], traits->zoom_recomputes);
    }
}

static void test_table_of_views(void)
{
    guint priorities = 0;
    gboolean has_fallback = FALSE;
    for (const GxView *const *each = gx_views; *each; each++) {
        const GxView *view = *each;
        g_assert_true(gx_view_find(view->name, NULL) == view);
        g_assert_true(view->label && view->set_up && !(view->shows_times && view->shows_output));
        g_assert_true(view->default_priority == 0 || !(priorities >> view->default_priority & 1));
        priorities |= 1U << view->default_priority;
        has_fallback |= view->default_priority > 0 && !view->check && !view->suits;
    }
    g_assert_true(has_fallback);
    g_assert_null(gx_view_find("pie", NULL));
}

/* Returns CIE L*, a measure that was not used to make the colour maps. */
static double lightness(guint32 colour)
{
    double y = 0;
    for (int i = 0; i < 3; i++) {
        double value = (colour >> 8 * i & 255) / 255.0;
        y += (const double[]){0.0722, 0.7152, 0.2126}[i] *
             (value < 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return y > 0.008856 ? 116 * cbrt(y) - 16 : 903.3 * y;
}

static void test_colours_lighten_evenly(void)
{
    for (GxColourMap map = 0; map < GX_N_COLOUR_MAPS; map++) {
        double end = map == GX_COLOURS_SIGNED ? 0.5 : 1;
        double mean =
            (lightness(gx_colour_map_at(map, end)) - lightness(gx_colour_map_at(map, 0))) / 8;
        for (int i = 0; i < 8; i++)
            g_assert_cmpfloat_with_epsilon(lightness(gx_colour_map_at(map, end * (i + 1) / 8)) -
                                               lightness(gx_colour_map_at(map, end * i / 8)),
                                           mean, 0.3 * mean);
    }
}

static void test_timelines(void)
{
    static const struct {
        guint gpus, streams, rounds;
    } runs[] = {{1, 1, 1}, {1, 4, 2}, {1, 8, 1}, {2, 40, 1}, {1, 2, 500}};
    for (gsize run = 0; run < G_N_ELEMENTS(runs); run++) {
        g_autoptr(GxExecReport) report =
            test_run_of_streams(runs[run].gpus, runs[run].streams, runs[run].rounds);
        GxText name = gx_text("timeline of %u streams", runs[run].streams);
        for (gsize i = 0; i < G_N_ELEMENTS(locales); i++) {
            use_language(locales[i]);
            g_autoptr(GxFigure) figure = gx_timeline_figure(report);
            assert_text_fits(figure, name.text, &slide);
            assert_text_fits(figure, name.text, &beside_output);
            if (locales[i])
                continue;
            assert_text_fits(figure, name.text, &large_text);
            figure->zoom = (GxZoom){0};
            assert_text_fits(figure, name.text, &small_window);
        }
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_autofree char *built_locales = g_test_build_filename(G_TEST_BUILT, "locales", NULL);
    g_setenv("LOCPATH", built_locales, TRUE);
    gx_init_language();
    for (const GxOperation *const *each = gx_operations; *each; each++)
        g_test_add_data_func(gx_text("/chart-views/%s", (*each)->name).text, *each, test_operation);
    g_test_add_func("/chart-views/table", test_table_of_views);
    g_test_add_func("/chart-views/descriptions", test_descriptions_suit_their_outputs);
    g_test_add_func("/chart-views/hidden-alpha", test_hidden_alpha);
    g_test_add_func("/chart-views/demos", test_demos);
    g_test_add_func("/chart-views/layout-of-other-pages", test_layout_of_other_pages);
    g_test_add_func("/chart-views/above-the-peak", test_above_the_peak);
    g_test_add_func("/chart-views/orders-in-the-legend", test_orders_in_the_legend);
    g_test_add_data_func("/chart-views/wrong-output", "f32", test_wrong_output);
    g_test_add_data_func("/chart-views/wrong-output-of-integers", "i32", test_wrong_output);
    g_test_add_func("/chart-views/colours-lighten-evenly", test_colours_lighten_evenly);
    g_test_add_func("/chart-views/timelines", test_timelines);
    return test_run();
}
