/* Saving, opening, exporting and the last state, in the real window. */
#include "common/util/file.h"
#include "program/experiment/experiment.h"
#include "program/window/main-window.h"
#include "program/window/page/chart-export.h"
#include "program/window/settings.h"
#include "support/window-driver.h"

#include <unistd.h>

static void open_fixture(const char *name)
{
    g_autofree char *path = test_data_path(gx_text("fixtures/format-1/%s", name).text);
    gx_main_window_open(GX_MAIN_WINDOW(window), path);
}

static gboolean shows_chart(const char *words)
{
    return named("chart") && figure() && figure()->caption && strstr(figure()->caption, words);
}

static char *read_when_written(const char *path)
{
    char *text = NULL;
    wait_until(g_file_get_contents(path, &text, NULL, NULL));
    focus(window);
    return text;
}

static char *copy_command(void)
{
    gtk_widget_activate_action(window, "win.copy-command", NULL);
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_STRING);
    g_assert_true(gdk_content_provider_get_value(
        gdk_clipboard_get_content(gtk_widget_get_clipboard(window)), &value, NULL));
    return g_value_dup_string(&value);
}

static void test_save_export_and_reopen(void)
{
    open_window("stub");
    open_fixture("pinned.gpux");
    wait_until(shows_chart("f64") && shows("unpin", "Remove 1 Kept Run"));
    g_assert_cmpstr(text_in("size"), ==, "16,32");
    g_autofree char *command = copy_command();
    g_assert_cmpstr(
        command, ==,
        "gpu-explorer run matmul --variant cpu,cpu-library,naive,tiled,tuned,library --size "
        "16,32 --type f64 --view bars --at 16x16x16 --chart matmul-bars.png");

    const char *title = "CPU against GPU";
    xdotool("key ctrl+e");
    wait_until(find_dialog());
    focus(find_dialog());
    xdotool("type '%s'", title);
    xdotool("key alt+d alt+c ctrl+a type 0.5");
    xdotool("key Tab");
    wait_until(search(find_dialog(), has_text, "640 × 360 pixels"));
    xdotool("key alt+s");
    wait_until(find_dialog() && !search(find_dialog(), has_name, "export-title"));
    answer_dialog("small");
    g_free(read_when_written("small.png"));
    g_autoptr(GdkPixbuf) picture = gdk_pixbuf_new_from_file("small.png", NULL);
    g_assert_cmpint(gdk_pixbuf_get_width(picture), ==, 640);
    g_assert_cmpint(gdk_pixbuf_get_pixels(picture)[0], ==, 0x1e);
    g_assert_cmpstr(gdk_pixbuf_get_option(picture, "tEXt::Title"), ==, title);

    xdotool("key ctrl+shift+c");
    wait_until(gdk_content_formats_contain_mime_type(
        gdk_clipboard_get_formats(gtk_widget_get_clipboard(window)), "image/png"));
    gtk_widget_activate_action(window, "win.export-csv", NULL);
    answer_dialog("table");
    g_autofree char *csv = read_when_written("table.csv");
    assert_contains(csv, "\nmatmul,cpu,cpu,f64,");
    gtk_widget_activate_action(window, "win.export-devices", NULL);
    answer_dialog("report");
    g_autofree char *report = read_when_written("report.txt");
    assert_contains(report, "emulator: Emulated H200\n");

    /* The file has the controls as they are, and the picture as they were. */
    type_into("size", "48");
    xdotool("key ctrl+s");
    answer_dialog("mine");
    g_free(read_when_written("mine.gpux"));
    open_fixture("chart.png");
    wait_until(shows_chart("sin(x)") && g_str_equal(text_in("set.f"), "sin(x)"));
    gx_main_window_open(GX_MAIN_WINDOW(window), "mine.gpux");
    wait_until(shows_chart("f64") && g_str_equal(text_in("size"), "48"));
    gx_main_window_open(GX_MAIN_WINDOW(window), "small.png");
    wait_until(g_str_equal(text_in("size"), "16,32"));
    g_assert_cmpstr(figure()->title, ==, title);

    gtk_widget_activate_action(window, "win.bring-back", NULL);
    wait_until(g_str_equal(text_in("size"), "48"));

    g_assert_true(gx_file_write("cut.gpux", "{\"format\": 1, ", 14, NULL));
    gx_main_window_open(GX_MAIN_WINDOW(window), "cut.gpux");
    wait_until(search(find_dialog(), has_text, "cut.gpux: The file seems to be cut short"));
    gtk_window_close(GTK_WINDOW(find_dialog()));
    g_assert_cmpstr(figure()->title, ==, title);
    focus(window);
    close_window();
}

static void test_inspections_reopen(void)
{
    open_window("stub");
    open_fixture("inspection.png");
    wait_until(shows("beside", "Padded") && shows("variant", "Tiled") && named("lines"));
    g_auto(TestOutput) output = test_cli("inspect transpose --variant tiled --size 64 --line 24 "
                                         "--registers 40 --view warp --chart warp.png");
    g_assert_cmpint(output.status, ==, 0);
    gx_main_window_open(GX_MAIN_WINDOW(window), "warp.png");
    wait_until(named("warp-chart") &&
               g_str_has_prefix(gx_chart_view_get_figure(GX_CHART_VIEW(named("warp-chart")))->title,
                                "Line 24"));
    g_autofree char *traced = copy_command();
    assert_contains(traced, "--line 24 --registers 40");
    focus(window);
    close_window();
}

static void test_saved_code_waits_for_consent(void)
{
    open_window("stub");
    open_fixture("kernel.gpux");
    wait_until(named("consent") && shows("title", "scale.cu") && shows_chart("factor = 2.5"));
    g_assert_false(gtk_widget_is_sensitive(named("run")));
    g_assert_null(named("values"));
    click("allow");
    wait_until(named("arg.factor") && g_str_equal(text_in("arg.factor"), "2.5"));
    type_into("arg.factor", "4");
    run_to_end();
    wait_until(shows_chart("factor = 4") && named("values"));
    g_autofree char *command = copy_command();
    assert_contains(command, "gpu-explorer run scale.cu --size 8 ");
    close_window();
}

static void dismiss(const char *message)
{
    wait_until(search(find_dialog(), has_text, message));
    gtk_window_close(GTK_WINDOW(find_dialog()));
    focus(window);
}

static gboolean picture_holds(const char *path, const char *part)
{
    gx_chart_export_save(named("chart"), &(GxExportedChart){.figure = figure()}, path);
    g_free(read_when_written(path));
    g_autoptr(GBytes) file = gx_file_read(path, 1 << 26, NULL);
    g_autofree char *experiment = gx_export_read_embedded_json(file, 1 << 26, NULL);
    return strstr(experiment, part) != NULL;
}

static void test_files_are_kept_and_not_leaked(void)
{
    g_assert_cmpint(g_mkdir_with_parents("hand-in", 0700), ==, 0);
    g_assert_true(g_file_set_contents("sum.h", "#define SUM(x, y) (x + y)\n", -1, NULL));
    g_assert_true(g_file_set_contents(
        "hand-in/sum.cu",
        "#include \"../sum.h\"\n"
        "__global__ void sum(const float *a, const float *b, float *out, int n) {\n"
        "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i < n) out[i] = SUM(a[i], b[i]);\n}\n",
        -1, NULL));
    open_window("stub");
    gx_main_window_open(GX_MAIN_WINDOW(window), "hand-in/sum.cu");
    wait_until(named("consent"));
    click("allow");
    wait_until(named("arg.out"));
    choose("operation", "Vector addition");
    wait_until(search(window, has_text, "Line 1: “../sum.h” is not read"));
    xdotool("key alt+m");
    wait_until(named("include"));
    type_into("size", "64");
    type_into("include", "..");
    wait_until(shows("status", "to run"));
    run_to_end();
    wait_until(shows_chart("Vector addition"));

    g_assert_cmpint(symlink("sum.h", "link.png"), ==, 0);
    gx_chart_export_save(named("chart"), &(GxExportedChart){.figure = figure()}, "link.png");
    dismiss("sum.h”, which this window reads");
    g_assert_false(picture_holds("plain.png", "blockIdx"));
    gtk_widget_activate_action(window, "win.save", NULL);
    answer_dialog("sum");
    dismiss("does not carry it: ../sum.h");
    gtk_widget_activate_action(window, "win.embed-code", NULL);
    g_assert_true(picture_holds("whole.png", "#define SUM"));
    close_window();
}

static void open_with_last_state(void)
{
    test_use_mock_gpus("stub");
    show_window_with(gx_main_window_restore_session);
}

static void test_last_state_returns(void)
{
    open_with_last_state();
    leave_gallery();
    choose("operation", "Matrix transpose");
    type_into("size", "32,64");
    run_to_end();
    click("bars");
    g_autofree char *title = g_strdup(figure()->title);
    xdotool("key alt+5 Return Next");
    wait_until(shows("place", "2 / 5"));
    close_window();

    open_with_last_state();
    wait_until(shows("place", "2 / 5"));
    xdotool("key alt+1");
    wait_until(shows_chart("Matrix transpose"));
    g_assert_cmpstr(figure()->title, ==, title);
    g_assert_cmpstr(text_in("size"), ==, "32,64");
    close_window();

    const char *later = "{\"format\": 2}";
    g_assert_true(gx_file_write("state/gpu-explorer/experiment.gpux", later, strlen(later), NULL));
    g_autofree char *settings = test_read_data("fixtures/format-1/window.json");
    g_assert_true(
        gx_file_write("state/gpu-explorer/window.json", settings, strlen(settings), NULL));
    open_with_last_state();
    wait_until(search(find_dialog(), has_text, "from a newer GPU Explorer"));
    gtk_window_close(GTK_WINDOW(find_dialog()));
    g_autofree char *kept = read_when_written("state/gpu-explorer/experiment.gpux.unread");
    g_assert_cmpstr(kept, ==, later);
    wait_until(shows("step-title", "Three factors") && named("chart"));
    g_autofree char *command = copy_command();
    assert_contains(command, "--chart-size print --dark");
    close_window();
}

static void test_preferences_of_format_1(void)
{
    g_autoptr(GSettings) settings = gx_settings_new();
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = test_read_data("fixtures/format-1/preferences.ini");
    g_assert_true(g_key_file_load_from_data(file, text, -1, 0, NULL));
    g_autofree char *group = g_key_file_get_start_group(file);
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = g_key_file_get_value(file, group, *key, NULL);
        g_autoptr(GVariant) parsed = g_variant_parse(NULL, value, NULL, NULL, NULL);
        g_assert_true(g_settings_set_value(settings, *key, parsed));
    }

    open_with_last_state();
    open_fixture("machines.gpux");
    click("show-table");
    wait_until(shows("table", "Slurm: One CPU core"));
    open_fixture("pinned.gpux");
    wait_until(shows_chart("f64"));
    g_autofree char *command = copy_command();
    assert_contains(command, "--chart-size print --chart-scale 2 --dark");
    click("device");
    wait_until(shows("device", "Connect to lab") && shows("device", "Connect to hpc (Slurm)"));
    xdotool("key Escape");
    focus(window);
    close_window();
    for (char **key = keys; *key; key++)
        g_settings_reset(settings, *key);
}

static void test_decimal_comma(gconstpointer locale)
{
    test_use_locale(locale);
    open_window("stub");
    choose("operation", "Derivative");
    for (const char *const *typed = (const char *[]){"2,5", "2.5", NULL}; *typed; typed++) {
        type_into("set.to", *typed);
        g_autofree char *command = copy_command();
        assert_contains(command, "--set to=2.5");
    }
    type_into("size", "1000");
    type_into("set.to", "2,5");
    run_to_end();
    wait_until(shows_chart("to = 2.5"));
    close_window();
    test_use_locale(NULL);
}

static void test_chart_by_keys(void)
{
    open_window("stub");
    type_into("size", "16,32,64");
    xdotool("key Return");
    wait_until(shows("status", "Finished"));
    g_assert_null(shows("shown-size", "16 × 16"));
    for (int i = 0; !gtk_widget_has_focus(named("chart")); i++) {
        g_assert_cmpint(i, <, 60);
        xdotool("key Tab");
    }
    xdotool("key --repeat 16 shift+Left");
    xdotool("key Return");
    wait_until(shows("shown-size", "16 × 16"));
    close_window();
}

int main(int argc, char **argv)
{
    test_window_init(&argc, &argv);
    g_test_add_func("/window-saving/save-export-and-reopen", test_save_export_and_reopen);
    g_test_add_func("/window-saving/inspections-reopen", test_inspections_reopen);
    g_test_add_func("/window-saving/saved-code-waits-for-consent",
                    test_saved_code_waits_for_consent);
    g_test_add_func("/window-saving/files-are-kept-and-not-leaked",
                    test_files_are_kept_and_not_leaked);
    g_test_add_func("/window-saving/last-state-returns", test_last_state_returns);
    g_test_add_func("/window-saving/preferences-of-format-1", test_preferences_of_format_1);
    g_test_add_data_func("/window-saving/decimal-comma/de", "de_DE.UTF-8", test_decimal_comma);
    g_test_add_data_func("/window-saving/decimal-comma/pl", "pl_PL.UTF-8", test_decimal_comma);
    g_test_add_func("/window-saving/chart-by-keys", test_chart_by_keys);
    return test_window_run();
}
