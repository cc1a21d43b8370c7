/* Reading and writing .npy files and saved results. NumPy itself wrote the .npy fixtures. */
#include "common/result/report-formats.h"
#include "common/util/file.h"
#include "program/experiment/experiment.h"
#include "program/files/array-file.h"
#include "program/files/npy.h"
#include "support/helpers.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static GxArray *load_fixture(const char *name, GError **error)
{
    g_autofree char *path = test_data_path(gx_text("fixtures/%s", name).text);
    return gx_array_file_load(path, NULL, NULL, error);
}

static void assert_is_two_by_three(const GxArray *array)
{
    static const float expected[] = {0, 1, 2, 3, 4, 5};
    g_assert_cmpint(array->type, ==, GX_TYPE_F32);
    g_assert_true(gx_shape_equal(&array->shape, &(GxShape){2, {2, 3}}));
    g_assert_cmpmem(g_bytes_get_data(array->data, NULL), g_bytes_get_size(array->data), expected,
                    sizeof expected);
}

static void test_npy_forms(void)
{
    for (const char *const *name =
             (const char *[]){"c-order.npy", "fortran-big-endian.npy", "version-2.npy", NULL};
         *name; name++) {
        g_autoptr(GxArray) array = load_fixture(*name, NULL);
        assert_is_two_by_three(array);
        g_assert_true(gx_array_file_save(array, "again.npy", NULL));
        g_autoptr(GxArray) again = gx_array_file_load("again.npy", NULL, NULL, NULL);
        assert_is_two_by_three(again);
    }
}

static void test_bad_npy(void)
{
    static const char *const cases[][2] = {
        {"empty.npy", "holds nothing"},
        {"results-format-1.json", "Save it as .npy"},
        {"absent.npy", "No such file"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load_fixture(cases[i][0], &error));
        assert_contains(error->message, cases[i][0]);
        assert_contains(error->message, cases[i][1]);
    }

    g_autofree char *path = test_data_path("fixtures/c-order.npy");
    g_autoptr(GBytes) whole = gx_file_read(path, 1000, NULL);
    for (gsize length = 0; length < g_bytes_get_size(whole); length++) {
        g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(whole, NULL), length);
        g_assert_null(gx_npy_decode(part, NULL));
    }
}

/* This file is from the first release. Every later release must read it. */
static void test_results_of_format_1(void)
{
    g_autofree char *path = test_data_path("fixtures/results-format-1.json");
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExperiment) saved = gx_experiment_load(path, &error);
    g_assert_no_error(error);
    const GxReport *report = saved->runs->pdata[0];
    g_assert_cmpuint(report->entries->len, ==, 8);

    const GxReportEntry *last = gx_report_entry(report, 7);
    g_assert_cmpstr(last->point.operation->name, ==, "derivative");
    g_assert_cmpint(last->point.processor, ==, GX_PROCESSOR_GPU);
    g_assert_cmpuint(last->curve->n_filled, ==, 32);
    g_assert_cmpfloat_with_epsilon(last->curve->columns[0].mean, 1.037955,
                                   1e-5); /* tan(0.33) / 0.33 */

    /* Saving it again keeps everything that the file had. */
    g_autofree char *text = test_read_data("fixtures/results-format-1.json");
    g_autoptr(JsonObject) before = gx_json_parse(text, strlen(text), NULL),
                          after = gx_report_to_json(report, TRUE);
    for (guint i = 0; i < report->entries->len; i++) {
        JsonObject *old = gx_json_object_at(before, "results", i),
                   *new = gx_json_object_at(after, "results", i);
        /* The result has gained the parameter `repeat`, with the value that describes the old
         * run. */
        g_assert_cmpfloat(gx_json_number(gx_json_object(new, "parameters"), "repeat"), ==, 1);
        json_object_remove_member(gx_json_object(new, "parameters"), "repeat");
        g_autoptr(GList) keys = json_object_get_members(old);
        for (GList *key = keys; key; key = key->next) {
            g_autofree char *was = json_to_string(json_object_get_member(old, key->data), FALSE);
            g_autofree char *is = json_to_string(json_object_get_member(new, key->data), FALSE);
            g_assert_cmpstr(is, ==, was);
        }
    }
}

static void test_bad_results(void)
{
    static const char *const cases[][3] = {
        {"\"format\": 1", "\"format\": 2", "newer"},
        {"\"format\": 1", "\"formal\": 1", "not what"},
        {"\"results\": [", "\"results\": [], \"other\": [", "no results"},
        {"\"results\": [", "\"results\": [7,", "Result 1"},
        {"\"variant\": \"naive\"", "\"variant\": \"clever\"", "“variant”"},
        {"\"median\": ", "\"median\": -", "“compute_ms”"},
        {"\"device\": \"cuda:0\"", "\"device\": \"cuda:7\"", "cuda:7"},
        {"\"columns\": \"", "\"columns\": \"AAAA", "Curve 1"},
        {"\"cpu\": {", "\"cup\": {", "machine"},
        {"\"curves\"", "curves\"", "not valid JSON"},
        {"\"curves\"", "'\"': 0, \"curves\"", "single quotation marks"},
        {"\"curves\"", "/* \" */ \"curves\"", "has a comment"},
        {"\"curves\"", "\"C:\\data\": 0, \"curves\"", "“\\data” stands for no character"},
        {"\"curves\"", "\"\\ud800\": 0, \"curves\"", "“\\ud800” stands for no character"},
        {"\"curves\"", "\"\\u0000\": 0, \"curves\"", "“\\u0000” stands for no character"},
        {"\n}", "\n}\n{}", "outside its braces"},
        {"\"sm_count\": ", "\"sm_count\": -", "Device 1: “sm_count”"},
        {"\"block\": [", "\"block\": [4294967296, 1, 1], \"was\": [", "“block”"},
        {"\"grid\": [", "\"grid\": [4294967296, 1, 1], \"was\": [", "“grid”"},
        {"\"curves\": [", "\"curves\": [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nests"},
    };
    g_autofree char *good = test_read_data("fixtures/results-format-1.json");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(good);
        g_assert_cmpuint(g_string_replace(text, cases[i][0], cases[i][1], 0), >, 0);
        g_autoptr(GError) error = NULL;
        g_assert_null(gx_report_parse(text->str, text->len, &error));
        assert_contains(error->message, cases[i][2]);
    }
}

static void test_results_as_windows_saves_them(void)
{
    g_autofree char *good = test_read_data("fixtures/results-format-1.json");
    g_autofree char *marked = g_strconcat("\xef\xbb\xbf", good, NULL);
    for (const char *const *encoding = (const char *[]){"UTF-8", "UTF-16LE", "UTF-16BE", NULL};
         *encoding; encoding++) {
        gsize length = 0;
        g_autofree char *text = g_convert(marked, -1, *encoding, "UTF-8", NULL, &length, NULL);
        g_assert_true(gx_file_write("saved.json", text, length, NULL));
        g_autoptr(GxExperiment) saved = gx_experiment_load("saved.json", NULL);
        const GxReport *report = saved->runs->pdata[0];
        g_assert_cmpuint(report->entries->len, ==, 8);
    }
}

static void test_numbers_survive_json(void)
{
    static const double numbers[] = {1e20, 1e-8,  1e-20,  3,
                                     -0.1, 1e300, 5e-324, 123456789012345678.0};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autoptr(JsonObject) object = json_object_new();
        gx_json_set_number(object, "x", numbers[i]);
        gx_json_set_string(object, "text", "\"\\\n\x1f µ");
        g_autofree char *text = gx_json_print(object, FALSE);
        g_autoptr(JsonObject) again = gx_json_parse(text, strlen(text), NULL);
        g_assert_cmpfloat(gx_json_number(again, "x"), ==, numbers[i]);
        g_assert_cmpstr(gx_json_string(again, "text", NULL), ==, "\"\\\n\x1f µ");
    }
}

static void test_failed_write_keeps_the_old_file(void)
{
    g_assert_true(gx_file_write("kept", "old", 3, NULL));
    g_assert_cmpint(symlink("kept", "link"), ==, 0);

    struct rlimit before;
    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &before), ==, 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, before.rlim_max});
    g_autoptr(GError) error = NULL;
    gboolean written = gx_file_write("link", "much longer", 11, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    g_assert_false(written);
    assert_contains(error->message, "Cannot write “link”: File too large");

    g_autoptr(GBytes) kept = gx_file_read("kept", 100, NULL);
    g_assert_cmpmem(g_bytes_get_data(kept, NULL), g_bytes_get_size(kept), "old", 3);
    g_assert_true(gx_file_write("link", "new", 3, NULL));
    g_assert_true(g_file_test("link", G_FILE_TEST_IS_SYMLINK));
}

static void test_write_keeps_mode_and_pipes(void)
{
    mode_t umask_before = umask(022);
    GStatBuf status;
    g_assert_true(gx_file_write("shared", "old", 3, NULL));
    g_assert_true(g_stat("shared", &status) == 0 && (status.st_mode & 0777) == 0644);
    g_assert_cmpint(g_chmod("shared", 0660), ==, 0);
    g_assert_true(gx_file_write("shared", NULL, 0, NULL));
    g_assert_true(g_stat("shared", &status) == 0 && (status.st_mode & 0777) == 0660);
    umask(umask_before);

    g_assert_cmpint(mkfifo("pipe", 0600), ==, 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char text[4] = "";
    g_assert_true(gx_file_write("pipe", "new", 3, NULL));
    g_assert_cmpint(read(reader, text, 3), ==, 3);
    g_assert_cmpstr(text, ==, "new");
    close(reader);

    g_autoptr(GError) error = NULL;
    g_assert_false(gx_file_write("/dev/full", "new", 3, &error));
    g_assert_cmpstr(error->message, ==, "Cannot write “/dev/full”: No space left on device.");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/npy-and-result-files/npy-forms", test_npy_forms);
    g_test_add_func("/npy-and-result-files/bad-npy", test_bad_npy);
    g_test_add_func("/npy-and-result-files/results-of-format-1", test_results_of_format_1);
    g_test_add_func("/npy-and-result-files/bad-results", test_bad_results);
    g_test_add_func("/npy-and-result-files/results-as-windows-saves-them",
                    test_results_as_windows_saves_them);
    g_test_add_func("/npy-and-result-files/numbers-survive-json", test_numbers_survive_json);
    g_test_add_func("/npy-and-result-files/failed-write", test_failed_write_keeps_the_old_file);
    g_test_add_func("/npy-and-result-files/write-keeps-mode-and-pipes",
                    test_write_keeps_mode_and_pipes);
    return test_run();
}
