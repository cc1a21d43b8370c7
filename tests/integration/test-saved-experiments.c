/* Saved experiments, the experiments embedded in exported charts, and the commands that repeat
 * them. */
#include "common/result/report-formats.h"
#include "common/util/file.h"
#include "program/chart/views/view-table.h"
#include "program/options/command-line-writer.h"
#include "program/options/run-options.h"
#include "support/helpers.h"

#include <signal.h>
#include <sys/resource.h>

#define AWKWARD "<b>&amp; \"'$(touch oops)` \\ =é\n日"

static GxExperiment *load_fixture(const char *name)
{
    g_autofree char *path = test_data_path(gx_text("fixtures/format-1/%s", name).text);
    g_autoptr(GError) error = NULL;
    GxExperiment *experiment = gx_experiment_load(path, &error);
    g_assert_no_error(error);
    return experiment;
}

static GBytes *read_fixture(const char *name)
{
    g_autofree char *path = test_data_path(gx_text("fixtures/format-1/%s", name).text);
    return gx_file_read(path, G_MAXINT, NULL);
}

/* These files are from the first release. Every later release must open them and lose nothing. */
static void test_format_1(void)
{
    g_autoptr(GxExperiment) pinned = load_fixture("pinned.gpux");
    g_assert_cmpstr(pinned->job->operation, ==, "matmul");
    g_assert_cmpstr(pinned->job->type, ==, "f64");
    g_assert_cmpstr(pinned->view, ==, "bars");
    g_assert_cmpuint(pinned->size.n[0], ==, 16);
    g_assert_cmpuint(pinned->runs->len, ==, 2);
    g_assert_true(((GxReport *)pinned->runs->pdata[0])->pinned);
    g_assert_cmpuint(gx_report_count_results(pinned->runs->pdata[1]), ==, 12);

    g_autoptr(GxExperiment) kernel = load_fixture("kernel.gpux");
    g_assert_cmpstr(gx_job_get(kernel->job, "arg.factor"), ==, "2.5");
    assert_contains(gx_job_get(kernel->job, "code.scale.cu"), "#include \"times.h\"");
    assert_contains(gx_job_get(kernel->job, "code.times.h"), "return a * b;");
    g_assert_nonnull(gx_report_entry(kernel->runs->pdata[0], 0)->previews);

    g_autoptr(GxExperiment) chart = load_fixture("chart.png"),
                            trace = load_fixture("inspection.png");
    g_assert_cmpstr(chart->view, ==, "output");
    g_assert_cmpstr(gx_job_get(chart->job, "set.f"), ==, "sin(x)");
    g_assert_cmpuint(gx_report_entry(chart->runs->pdata[0], 0)->curve->n_filled, ==, 64);
    g_assert_true(trace->is_inspection);
    g_assert_cmpstr(trace->job->variant, ==, "tiled,padded");

    g_autoptr(GxExperiment) machines = load_fixture("machines.gpux");
    const GxReport *here = machines->runs->pdata[0], *there = machines->runs->pdata[1];
    g_assert_null(here->machine->host);
    g_assert_cmpstr(there->machine->host, ==, "Slurm");
    g_assert_cmpfloat(there->machine->queued_ms, ==, 4303.451);
}

static void assert_refused(const char *name, const void *data, gsize length, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_true(gx_file_write(name, data, length, NULL));
    g_assert_null(gx_experiment_load(name, &error));
    g_assert_true(g_str_has_prefix(error->message, name));
    assert_contains(error->message, cause);
}

static void test_refusals(void)
{
    g_autoptr(GBytes) json = read_fixture("kernel.gpux"), png = read_fixture("chart.png");
    gsize length = 0;
    const char *data = g_bytes_get_data(json, &length);
    for (gsize cut = 1; cut < length - 2; cut += length / 61)
        assert_refused("cut.gpux", data, cut, "cut short");
    data = g_bytes_get_data(png, &length);
    for (gsize cut = 8; cut < length; cut += length / 61)
        assert_refused("cut.png", data, cut, "cut short");
    g_autofree char *spoiled = g_memdup2(data, length);
    ((char *)memmem(spoiled, length, "experiment 1", 12))[200] ^= 1;
    assert_refused("spoiled.png", spoiled, length, "is damaged");

    static const char *const cases[][2] = {
        {"", "The file is empty"},
        {"a,b\n1,2\n", "not valid JSON"},
        {"{\"name\": \"a package\"}", "neither a saved experiment nor"},
        {"{\"format\": 2, \"kind\": \"experiment\"}", "format 2, from a newer GPU Explorer"},
        {"{\"format\": \"1\", \"kind\": \"experiment\"}",
         "“format” is missing or has a wrong value"},
        {"{\"format\": 1, \"job\": {\"operation\": \"copy\"}, \"results\": [], \"machine\": "
         "{\"cpu\": {\"name\": \"a CPU\"}}}",
         "“machine.devices” is missing"},
        {"{\"format\": 1, \"kind\": \"experiment\"}", "names no operation"},
        {"{\"format\": 1, \"kind\": \"experiment\", \"job\": {\"operation\": \"copy\"}}",
         "“runs” is missing"},
        {"{\"format\": 1, \"kind\": \"experiment\", \"job\": {\"operation\": \"copy\"}, \"runs\": "
         "[7]}",
         "Run 1: "},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused("other.gpux", cases[i][0], strlen(cases[i][0]), cases[i][1]);
    g_autofree char *photo = test_data_path("fixtures/grey.png");
    g_auto(TestOutput) output = test_cli("run '%s'", photo);
    g_assert_cmpint(output.status, ==, 2);
    assert_contains(output.err, "This picture carries no experiment");
}

/* A limit on the size of files fails a write halfway, as a full disk does. */
static void test_full_disk(void)
{
    g_autoptr(GxExperiment) small = load_fixture("kernel.gpux"),
                            large = load_fixture("pinned.gpux");
    g_assert_cmpint(g_mkdir_with_parents("disk", 0700), ==, 0);
    g_assert_true(gx_experiment_save(small, "disk/mine.gpux", GX_SAVE_TO_SHARE, NULL));
    g_autoptr(GBytes) before = gx_file_read("disk/mine.gpux", G_MAXINT, NULL);

    struct rlimit usual;
    g_autoptr(GError) error = NULL;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    gboolean is_saved = gx_experiment_save(large, "disk/mine.gpux", GX_SAVE_TO_SHARE, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_false(is_saved);
    assert_contains(error->message, "Cannot write “disk/mine.gpux”");
    g_autoptr(GBytes) after = gx_file_read("disk/mine.gpux", G_MAXINT, NULL);
    g_assert_true(g_bytes_equal(before, after));
    g_autoptr(GDir) folder = g_dir_open("disk", 0, NULL);
    g_assert_cmpstr(g_dir_read_name(folder), ==, "mine.gpux");
    g_assert_null(g_dir_read_name(folder));
}

static void test_run_a_saved_kernel(void)
{
    g_autofree char *path = test_data_path("fixtures/format-1/kernel.gpux");
    g_auto(TestOutput) output =
        test_cli("run '%s' --device emulator --arg factor=3 --print 'x[0:4]'", path);
    g_assert_cmpint(output.status, ==, 0);
    assert_contains(output.out, "9");
    g_assert_null(strstr(output.out, "7.5"));
}

static void test_inputs_move_with_it(void)
{
    g_mkdir_with_parents("there", 0700);
    g_assert_true(gx_file_write("a.csv", "4\n5\n", 4, NULL));
    g_auto(TestOutput) first =
        test_cli("run reduce --variant cpu --input a=a.csv --save there/sum.gpux");
    g_assert_cmpint(first.status, ==, 0);
    g_assert_cmpint(rename("a.csv", "there/a.csv"), ==, 0);
    g_auto(TestOutput) second = test_cli("run there/sum.gpux --print out");
    g_assert_cmpint(second.status, ==, 0);
    assert_contains(second.out, "9");
}

static void test_styles(void)
{
    static const struct {
        const char *options;
        int width, height, corner;
        const char *dpi;
    } cases[] = {
        {"", 1920, 1080, 255},
        {"--chart-size slide-4:3 --dark", 2048, 1536, 0x1e},
        {"--chart-size print", 2016, 1368, 255, "300"},
        {"--chart-size 1000x600", 1000, 600, 255},
        {"--chart-size 1000x600 --chart-scale 0.5", 500, 300, 255},
    };
    g_autofree char *path = test_data_path("fixtures/format-1/pinned.gpux");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) output =
            test_cli("chart '%s' --chart styled.png %s", path, cases[i].options);
        g_assert_cmpint(output.status, ==, 0);
        g_autoptr(GdkPixbuf) picture = gdk_pixbuf_new_from_file("styled.png", NULL);
        g_assert_cmpint(gdk_pixbuf_get_width(picture), ==, cases[i].width);
        g_assert_cmpint(gdk_pixbuf_get_height(picture), ==, cases[i].height);
        g_assert_cmpint(gdk_pixbuf_get_pixels(picture)[0], ==, cases[i].corner);
        g_assert_cmpstr(gdk_pixbuf_get_option(picture, "x-dpi"), ==, cases[i].dpi);
    }
    static const char *const refusals[][2] = {{"--chart-size a4", "slide, slide-4:3, print"},
                                              {"--chart-size 300x200", "runs from 800 × 500"},
                                              {"--chart-scale 7", "from 0.25 to 6.4"},
                                              {"--at 17", "“17” is none of them"}};
    for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_auto(TestOutput) output = test_cli("chart '%s' --chart no.png %s", path, refusals[i][0]);
        g_assert_cmpint(output.status, ==, 2);
        assert_contains(output.err, refusals[i][1]);
    }
}

/* Noise does not compress, so this takes several chunks. */
static void test_large_embedded_experiment(void)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GRand) noise = g_rand_new_with_seed(1);
    while (payload->len < 9 << 20)
        g_string_append_c(payload, (char)g_rand_int_range(noise, 33, 127));
    g_autoptr(GxExperiment) saved = load_fixture("pinned.gpux");
    g_autoptr(GxFigure) figure = gx_view_figure(&gx_bars_view, &(GxChartInput){saved->runs});
    g_autoptr(GxExport) export =
        gx_export_new(figure, "large.png", &(GxExportStyle){800, 500, 0.25}, NULL);
    g_assert_true(gx_export_write(export, payload->str, NULL));
    g_autoptr(GdkPixbuf) picture = gdk_pixbuf_new_from_file("large.png", NULL);
    g_assert_nonnull(gdk_pixbuf_get_option(picture, "tEXt::GPU Explorer experiment 3"));
    g_autoptr(GBytes) file = gx_file_read("large.png", G_MAXINT, NULL);
    g_autofree char *read = gx_export_read_embedded_json(file, payload->len, NULL);
    g_assert_true(g_str_equal(read, payload->str));
}

static void test_text_stays_text(void)
{
    g_autoptr(GxExperiment) saved = load_fixture("pinned.gpux");
    GxReport *report = saved->runs->pdata[1];
    gx_result_set_status(gx_report_entry(report, 0)->result, GX_STATUS_WRONG,
                         g_strdup("=1+1" AWKWARD));
    gx_job_set(report->job, "input.a", "</svg><script>");
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    g_autofree char *csv = gx_reports_to_csv(reports);
    assert_contains(csv, ",wrong,\"'=1+1<b>&amp; \"\"'$(");

    g_autoptr(GxFigure) figure = gx_view_figure(&gx_bars_view, &(GxChartInput){saved->runs});
    assert_contains(figure->caption, "</svg><script>");
    g_autoptr(GxExport) export =
        gx_export_new(figure, "text.svg", &gx_export_presets[0].style, NULL);
    g_assert_true(gx_export_write(export, NULL, NULL));
    g_autofree char *svg = NULL;
    g_assert_true(g_file_get_contents("text.svg", &svg, NULL, NULL));
    g_assert_null(strstr(svg, "<script"));
    g_autoptr(GMarkupParseContext) xml =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(xml, svg, -1, NULL) &&
                  g_markup_parse_context_end_parse(xml, NULL));
}

/* A real shell splits the command, and the program's own parser reads the words. */
static void test_command_comes_back(void)
{
    g_autoptr(GxJob) job =
        test_job("hadamard,matmul --size 2^4..2^6 --variant cpu,naive --block 8x8 --type f32,f64 "
                 "--memory mapped --seed -3 --budget 0.5 --timeout 2 --baseline naive --device "
                 "emulator:t4 --force --set factors=3 --input b=sin(i)*2");
    gx_job_set(job, "input.a", AWKWARD ".csv");
    gx_job_set(job, "grid", "");
    job->traps = TRUE;
    g_autoptr(GxExperiment) experiment = gx_experiment_new(job, "bars");
    experiment->size = (GxShape){2, {16, 16}};
    g_autofree char *command = gx_command_line_of(experiment, NULL, NULL, "-my chart.png",
                                                  &(GxExportOptions){"print", "2", TRUE}),
                    *script = g_strconcat("printf '%s\\1'", command + strlen("gpu-explorer"), NULL),
                    *words = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL, 0, NULL, NULL,
                               &words, NULL, NULL, NULL));
    g_assert_false(g_file_test("oops", G_FILE_TEST_EXISTS));
    words[strlen(words) - 1] = '\0';
    g_auto(GStrv) arguments = g_strsplit(words, "\1", -1);
    g_auto(GxRunOptions) options = {0};
    g_assert_true(gx_run_options_parse(&options, arguments, NULL));
    g_autofree char *was = gx_job_to_string(job), *is = gx_job_to_string(options.job);
    g_assert_cmpstr(is, ==, was);
    g_assert_cmpstr(options.chart, ==, "-my chart.png");
    g_assert_cmpstr(options.at, ==, "16x16");
    g_assert_cmpstr(options.style.size, ==, "print");
    g_assert_true(options.style.dark);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/saved-experiments/format-1", test_format_1);
    g_test_add_func("/saved-experiments/refusals", test_refusals);
    g_test_add_func("/saved-experiments/full-disk", test_full_disk);
    g_test_add_func("/saved-experiments/run-a-saved-kernel", test_run_a_saved_kernel);
    g_test_add_func("/saved-experiments/inputs-move-with-it", test_inputs_move_with_it);
    g_test_add_func("/saved-experiments/styles", test_styles);
    g_test_add_func("/saved-experiments/large-embedded-experiment", test_large_embedded_experiment);
    g_test_add_func("/saved-experiments/text-stays-text", test_text_stays_text);
    g_test_add_func("/saved-experiments/command-comes-back", test_command_comes_back);
    return test_run();
}
