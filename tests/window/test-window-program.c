/* The Kernel page with a whole program: its console, its timeline, and inspecting a launch. */
#include "support/window-driver.h"

#include "program/window/exec/console-text.h"
#include "program/window/widgets/code-view.h"

#include <glib/gstdio.h>

static GtkTextBuffer *buffer_of(const char *view)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(named(view)));
}

static gboolean holds(const char *view, const char *part)
{
    g_autofree char *text = named(view) ? gx_buffer_dup_text(buffer_of(view)) : NULL;
    return text && strstr(text, part);
}

static gboolean cursor_line_holds(const char *part)
{
    g_autofree char *text = gx_buffer_dup_text(buffer_of("code"));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return strstr(lines[gx_code_view_get_line(GX_CODE_VIEW(named("code"))) - 1], part) != NULL;
}

static gboolean is_scrolled_to_end(const char *view)
{
    GtkAdjustment *range = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(named(view)));
    return gtk_adjustment_get_value(range) > 0 &&
           gtk_adjustment_get_value(range) + gtk_adjustment_get_page_size(range) + 1 >=
               gtk_adjustment_get_upper(range);
}

static const GxFigure *figure_of(const char *name)
{
    return named(name) ? gx_chart_view_get_figure(GX_CHART_VIEW(named(name))) : NULL;
}

static void open_without_draft(const char *cards)
{
    g_autofree char *draft =
        g_build_filename(g_get_user_state_dir(), "gpu-explorer", "draft-1.json", NULL);
    g_remove(draft);
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    open_window(cards);
}

static void test_input_and_launch(void)
{
    open_without_draft(NULL);
    gtk_widget_activate_action(window, "win.open-example", "s", "reduction.cu");
    wait_until(shows("status", "ready to run"));
    xdotool("key ctrl+Return");
    wait_until(holds("program-output", "How many numbers? "));
    xdotool("type 1000");
    xdotool("key Return");
    wait_until(shows("ending", "The exit status is 0."));
    g_assert_true(holds("program-output", "numbers? 1000\n1 + ... + 1000 = 500500\n"));
    assert_contains(figure_of("timeline")->title, "% of the");
    click("next-event");
    wait_until(shows("selected-event", "cudaMallocManaged") && cursor_line_holds("Managed(&x"));
    g_autoptr(GdkPixbuf) picture = export_and_read("timeline.png");
    assert_contains(gdk_pixbuf_get_option(picture, "tEXt::Title"), "% of the");

    click("show-arrays");
    wait_until(shows("selected-event", "reduce<<<4, 256>>>") && cursor_line_holds("reduce<<<"));
    wait_until(shows("event-details", "n = 1") && figure_of("array"));
    assert_contains(figure_of("array")->title, "“total” of “reduce”");
    click("show-arrays");
    wait_until(named("timeline"));

    click("explain-launch");
    wait_until(shows("program-launch", "reduce<<<4, 256>>>") && figure_of("why-chart"));
    g_assert_nonnull(shows("status", "All 4 blocks were traced."));
    close_window();
}

static void test_opened_file(void)
{
    test_write_file("folder/endless.cu",
                    "#include <stdio.h>\n"
                    "__global__ void fill(float *out) { out[0] = 1; }\n"
                    "int main(int argc, char **argv) {\n"
                    "    fclose(fopen(argv[1], \"w\"));\n"
                    "    while (getchar() != EOF) {}\n"
                    "    int *x;\n"
                    "    cudaMalloc(&x, 4);\n"
                    "    cudaFree(x);\n"
                    "    cudaFree(x);\n"
                    "    for (int i = 0; i < 500; i++) fputs(\"more\\n\", stderr);\n"
                    "    for (;;) fputs(\"\\rno end \\xff\", stderr);\n"
                    "}\n");
    open_without_draft(NULL);
    gx_main_window_open(GX_MAIN_WINDOW(window), "folder/endless.cu");
    wait_until(shows("status", "Press Allow") && named("whole-program"));
    g_assert_false(gtk_widget_is_sensitive(named("run")));
    click("allow");
    type_into("arguments", "\"a b");
    click("run");
    wait_until(shows("arguments", "quotation mark is not closed"));
    type_into("arguments", "\"a b.txt\"");
    g_assert_null(named("program-input"));

    click("run");
    click("end-input");
    wait_until(holds("program-output", "no end \ufffd"));
    g_assert_true(g_file_test("folder/a b.txt", G_FILE_TEST_EXISTS));
    click("stop");
    wait_until(shows("ending", "You stopped the program.") && shows("messages", "Line 9: "));
    wait_until(is_scrolled_to_end("program-output"));

    click("one-kernel");
    wait_until(shows("status", "1 configuration to run") && named("size") && !named("timeline"));
    close_window();
}

static void test_gpu_without_nvcc(void)
{
    g_setenv("PATH", "/usr/bin:/bin", TRUE);
    g_setenv("CUDA_HOME", "/no/such/toolkit", TRUE);
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    if (nvcc) {
        g_test_skip("nvcc is among the system's programs, so it cannot be hidden");
        return;
    }
    open_without_draft("13000 86:28");
    gtk_widget_activate_action(window, "win.open-example", "s", "hello.cu");
    click("run");
    wait_until(shows("program-error", "nvcc"));
    click("use-emulator");
    wait_until(holds("program-output", "Block 1, thread 3: I am number 7\n"));
    g_assert_null(named("program-error"));
    close_window();
}

static void test_console_text(void)
{
    static const char bytes[] = "10%\r100%\r\n\033[1;31mré\033[0md\0x\b \xe2\x82 \xff\n";
    g_autoptr(GxConsoleText) text = gx_console_text_new();
    for (gsize i = 0; i < sizeof bytes - 1; i++)
        gx_console_text_append(text, GX_CONSOLE_OUTPUT, bytes + i, 1);
    g_assert_cmpstr(text->text->str, ==, "100%\nréd \ufffd \ufffd\n");
    g_assert_false(text->is_partial);

    g_autofree char *line = g_strnfill(3 * GX_CONSOLE_MAX_BYTES, 'x');
    gx_console_text_append(text, GX_CONSOLE_OUTPUT, line, strlen(line));
    gx_console_text_append(text, GX_CONSOLE_ERROR, "end", 3);
    g_assert_true(text->is_partial && g_str_has_suffix(text->text->str, "xend"));
    g_assert_cmpuint(text->text->len, <=, GX_CONSOLE_MAX_BYTES);
    g_assert_cmpuint(strcspn(text->text->str, "\n"), ==, GX_CONSOLE_MAX_LINE_BYTES);
    g_assert_cmpint(text->streams->str[text->text->len - 1], ==, GX_CONSOLE_ERROR);
}

int main(int argc, char **argv)
{
    test_window_init(&argc, &argv);
    g_test_add_func("/window-program/input-and-launch", test_input_and_launch);
    g_test_add_func("/window-program/opened-file", test_opened_file);
    g_test_add_func("/window-program/gpu-without-nvcc", test_gpu_without_nvcc);
    g_test_add_func("/window-program/console-text", test_console_text);
    return test_window_run();
}
