/* The files in data/tutorials are CUDA as courses write it. Comments in each say how to run it and
 * what it must print. A GPU must print the same values, and match the emulator's whole output as
 * well. */
#include "support/helpers.h"

#include <math.h>

static GPtrArray *lines_after(const char *text, const char *prefix)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, prefix))
            g_ptr_array_add(found, g_strdup(*line + strlen(prefix)));
    g_assert_cmpuint(found->len, >, 0);
    return found;
}

/* A word with no decimal point must match exactly. Other numbers are given to eight digits. */
static void assert_words(const char *printed, const char *expected)
{
    g_autofree char *plain = g_strstrip(g_strdup(printed));
    g_auto(GStrv) got = g_regex_split_simple("\\s+", plain, 0, 0),
                  wanted = g_strsplit(expected, " ", -1);
    gboolean is_alike = g_strv_length(got) == g_strv_length(wanted);
    for (guint i = 0; is_alike && wanted[i]; i++) {
        double value = g_ascii_strtod(wanted[i], NULL);
        is_alike = g_str_equal(got[i], wanted[i]) ||
                   (strchr(wanted[i], '.') && value != 0 &&
                    fabs(g_ascii_strtod(got[i], NULL) / value - 1) < 2e-6);
    }
    if (!is_alike)
        g_error("expected %s\nbut got %s", expected, printed);
}

static void check_file(const char *path, const char *text, const char *device)
{
    g_autoptr(GPtrArray) runs = lines_after(text, "// run: "),
                         expected = lines_after(text, "// expect: ");
    g_autoptr(GString) options = g_string_new(runs->pdata[0]);
    for (guint i = 0; i < expected->len; i++)
        g_string_append_printf(options, " --print %.*s", (int)strcspn(expected->pdata[i], " "),
                               (char *)expected->pdata[i]);
    gboolean is_gpu = !g_str_equal(device, "emulator");
    g_auto(TestOutput) output = test_cli("run '%s' --device %s --budget 0.01 %s %s", path, device,
                                         is_gpu ? "--compare" : "", options->str);
    if (output.status != 0 ||
        (is_gpu ? !strstr(output.err, ": ok. The GPU and the emulator agree.\n")
                : strstr(output.err, " at size ") != NULL))
        g_error("%s: %s", path, output.err);
    g_ptr_array_add(expected, NULL);
    g_autofree char *all = g_strjoinv(" ", (char **)expected->pdata);
    assert_words(output.out, all);
}

static void test_tutorial(gconstpointer data)
{
    g_auto(GStrv) parts = g_strsplit(data, "/", 2);
    const char *device = test_device(parts[1]);
    g_autofree char *name = g_strdup_printf("tutorials/%s.cu", parts[0]),
                    *path = test_data_path(name), *text = test_read_data(name);
    if (device)
        check_file(path, text, device);
}

static void test_as_windows_saves(gconstpointer kind)
{
    static const char *const forms[][3] = {
        {"tutorials/scripts.cu", "UTF-8", "\ufeff"},
        {"tutorials/scripts.cu", "UTF-16LE", "\ufeff"},
        {"tutorials/scripts.cu", "EUC-JP", ""},
        {"tutorials/macros.cu", "UTF-8", "\ufeff"},
    };
    const char *device = test_device(kind);
    for (gsize i = 0; device && i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = test_read_data(forms[i][0]);
        g_autoptr(GString) saved = g_string_append(g_string_new(forms[i][2]), text);
        g_string_replace(saved, "\n", "\r\n", 0);
        gsize length = 0;
        g_autofree char *bytes =
            g_convert_with_fallback(saved->str, -1, forms[i][1], "UTF-8", "?", NULL, &length, NULL);
        g_assert_true(g_file_set_contents("my kernel (1).CU", bytes, (gssize)length, NULL));
        check_file("my kernel (1).CU", text, device);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_autofree char *path = test_data_path("tutorials");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint count = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        for (const char *const *kind = (const char *[]){"emulator", "gpu", NULL};
             *kind && g_str_has_suffix(name, ".cu"); kind++, count++) {
            const char *both =
                g_intern_string(gx_text("%.*s/%s", (int)strcspn(name, "."), name, *kind).text);
            g_test_add_data_func(gx_text("/tutorials/%s", both).text, both, test_tutorial);
        }
    }
    g_assert_cmpuint(count / 2, >=, 30);
    test_add_emulator_and_gpu("/tutorials/as-windows-saves", test_as_windows_saves);
    return test_run();
}
