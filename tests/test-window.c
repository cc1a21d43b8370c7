/* The real window, driven through the X server by xdotool, as a hand would drive it. The widgets
 * are only looked at. Any warning from GTK ends the test. */
#include "app/application.h"
#include "app/chart-view.h"
#include "app/window.h"
#include "pixels.h"
#include "support.h"

#include <gdk/x11/gdkx.h>
#include <signal.h>

/* The file chooser's libraries leak, inside GLib where no suppression could tell their leaks from
 * ours. Instead, each test sees its window finalised. */
int leaks_are_unchecked(void) __asm__("__lsan_is_turned_off");
__attribute__((visibility("default"), used)) int leaks_are_unchecked(void)
{
    return 1;
}

static GApplication *application;
static GtkWidget *window;

G_GNUC_PRINTF(1, 2) static void xdotool(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *line = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) command = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &command, NULL));
    g_autoptr(GSubprocess) process = g_subprocess_newv((const char *const *)command, 0, NULL);
    wait_until(!g_subprocess_get_identifier(process));
    g_assert_true(g_subprocess_get_successful(process));
    test_idle(50);
}

static gboolean has_name(GtkWidget *widget, const char *name)
{
    return g_str_equal(gtk_widget_get_name(widget), name);
}

static gboolean has_text(GtkWidget *widget, const char *text)
{
    g_autoptr(GString) plain =
        g_string_new(GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget)) : "");
    g_string_replace(plain, "\u00a0", " ", 0);
    return strstr(plain->str, text) != NULL;
}

/* Among the widgets that are on screen. */
static GtkWidget *search(GtkWidget *widget, gboolean (*matches)(GtkWidget *, const char *),
                         const char *wanted)
{
    if (!widget || !gtk_widget_get_mapped(widget))
        return NULL;
    GtkWidget *found = matches(widget, wanted) ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = search(child, matches, wanted);
    return found;
}

#define named(name) search(window, has_name, name)
#define shows(name, text) search(named(name), has_text, text)

static gulong x_window_of(GtkWidget *widget)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

static void point_at(GtkWidget *widget, double across)
{
    /* Two frames, so that the widget is where it will stay. */
    GdkFrameClock *clock = gtk_widget_get_frame_clock(widget);
    for (int i = 0; i < 2; i++) {
        gint64 frame = gdk_frame_clock_get_frame_counter(clock);
        gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
        wait_until(gdk_frame_clock_get_frame_counter(clock) > frame);
    }
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_rect_t box;
    double left = 0, top = 0;
    g_assert_true(gtk_widget_compute_bounds(widget, GTK_WIDGET(native), &box));
    gtk_native_get_surface_transform(native, &left, &top);
    /* After a popup, GTK takes the first motion only as the pointer coming back. */
    for (int step = 1; step >= 0; step--)
        xdotool("mousemove --window %lu %d %d", x_window_of(widget),
                (int)(left + box.origin.x + across * box.size.width) + step,
                (int)(top + box.origin.y + box.size.height / 2));
}

static void click(const char *name)
{
    wait_until(named(name) && gtk_widget_is_sensitive(named(name)));
    point_at(named(name), 0.5);
    xdotool("click 1");
}

/* With no window manager, nothing else gives a window the keyboard. */
static void focus(GtkWidget *toplevel)
{
    wait_until(gtk_widget_get_mapped(toplevel) && gtk_widget_get_width(toplevel) > 0);
    xdotool("windowfocus --sync %lu", x_window_of(toplevel));
    wait_until(gtk_window_is_active(GTK_WINDOW(toplevel)));
}

static void choose(const char *list, const char *item)
{
    click(list);
    wait_until(search(named(list), has_name, "GtkListView"));
    GtkWidget *items = search(named(list), has_name, "GtkListView");
    wait_until(search(items, has_text, item));
    point_at(search(items, has_text, item), 0.1);
    xdotool("click 1");
    wait_until(!search(named(list), has_name, "GtkListView") && shows(list, item));
    focus(window);
}

static void type_into(const char *field, const char *text)
{
    click(field);
    xdotool("key ctrl+a BackSpace type -- '%s'", text);
    wait_until(g_str_equal(
        gtk_editable_get_text(GTK_EDITABLE(search(named(field), has_name, "GtkEntry"))), text));
}

static GtkWidget *find_dialog(void)
{
    g_autoptr(GList) toplevels = gtk_window_list_toplevels();
    for (GList *each = toplevels; each; each = each->next)
        if (each->data != window && gtk_widget_get_mapped(each->data))
            return each->data;
    return NULL;
}

static void export_as(const char *name)
{
    xdotool("key ctrl+e");
    wait_until(find_dialog());
    GtkWidget *dialog = find_dialog();
    focus(dialog);
    xdotool("key ctrl+a type '%s'", name);
    test_idle(300);
    xdotool("key Return");
    wait_until(find_dialog() != dialog);
}

static GdkPixbuf *export_and_read(const char *name)
{
    export_as(name);
    wait_until(g_file_test(name, G_FILE_TEST_EXISTS));
    focus(window);
    GdkPixbuf *picture = gdk_pixbuf_new_from_file(name, NULL);
    g_assert_cmpint(gdk_pixbuf_get_width(picture), ==, 1920);
    g_assert_cmpint(gdk_pixbuf_get_height(picture), ==, 1080);
    return picture;
}

static const GxFigure *figure(void)
{
    return gx_chart_view_get_figure(GX_CHART_VIEW(named("chart")));
}

static void run_to_end(void)
{
    wait_until(shows("status", "to run"));
    click("run");
    wait_until(shows("status", "Finished"));
}

static void open_window(const char *cards)
{
    test_use_stand_ins(cards);
    window = GTK_WIDGET(gx_window_new(GTK_APPLICATION(application), test_client()));
    g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
    gtk_window_set_default_size(GTK_WINDOW(window), 1280, 1000);
    gtk_window_present(GTK_WINDOW(window));
    focus(window);
    wait_until(shows("status", "to run"));
}

static void close_window(void)
{
    xdotool("key ctrl+q");
    wait_until(!window);
}

static void test_first_run(void)
{
    open_window("stub");
    g_assert_nonnull(
        shows("notice", "stub of the NVIDIA driver was found. Kernels run on the emulator"));
    g_assert_false(gtk_widget_is_sensitive(named("export")));
    run_to_end();
    assert_contains(figure()->title, "on the recorded GPU");
    wait_until(shows("table", "ok, recorded") && shows("footnote", "NVIDIA"));

    point_at(named("chart"), 0.11);
    wait_until(gx_chart_view_get_pointed_size(GX_CHART_VIEW(named("chart"))).n[0] == 16);
    xdotool("click 1");
    wait_until(shows("shown-size", "16 × 16") && shows("table", "ok, emulated"));

    g_autoptr(GdkPixbuf) picture = export_and_read("first.png");
    g_assert_cmpstr(gdk_pixbuf_get_option(picture, "tEXt::Title"), ==, figure()->title);
    assert_contains(gdk_pixbuf_get_option(picture, "tEXt::Description"),
                    "Recorded on another computer");
    close_window();
}

static void test_choose_run_stop_export(void)
{
    open_window("stub");
    type_into("size", "32,64,4000");
    for (const char *const *name =
             (const char *[]){"cpu-library", "tiled", "tuned", "library", NULL};
         *name; name++)
        click(*name);
    choose("type", "f64");
    type_into("block", "8x4");
    wait_until(shows("launch", "naive: 500,000 blocks of 8 × 4, 0 idle"));
    xdotool("key alt+m");
    type_into("budget", "100000");

    click("run");
    wait_until(shows("status", "4 of 6: cpu at 4,000"));
    click("stop");
    wait_until(shows("status", "Stopped after 4 of 6"));
    assert_contains(figure()->note,
                    "2 of 2 results are right. This configuration was not recorded");

    g_autoptr(GdkPixbuf) picture = export_and_read("stopped.png");
    assert_contains(gdk_pixbuf_get_option(picture, "tEXt::Title"),
                    "At size 64 × 64, “cpu (one core)” takes");
    assert_contains(gdk_pixbuf_get_option(picture, "tEXt::Description"),
                    "Matrix multiplication · f64 · block 8 × 4");
    g_assert_cmpuint(count_pixels(picture, gx_palette(FALSE)->series[0], 250, 950), >, 500);
    g_assert_cmpuint(count_pixels(picture, gx_palette(FALSE)->recorded_wash, 0, 1080), ==, 0);

    choose("operation", "Derivative");
    type_into("set.f", "1/(x-5)");
    run_to_end();
    g_autoptr(GdkPixbuf) curve = export_and_read("curve.png");
    assert_contains(gdk_pixbuf_get_option(curve, "tEXt::Title"), "The derivative of 1/(x-5)");
    g_assert_cmpuint(count_pixels(curve, gx_palette(FALSE)->series[0], 250, 950), >, 3000);
    g_assert_cmpuint(count_pixels(curve, gx_palette(FALSE)->series[3], 250, 950), >, 3000);

    choose("operation", "Matrix");
    g_assert_nonnull(shows("launch", "8 × 4"));
    close_window();
}

static void test_mistakes(void)
{
    open_window("stub");
    choose("operation", "Vector");
    type_into("size", "1000");
    type_into("grid", "3");
    wait_until(shows("grid", "no thread reaches 232 of the elements"));
    run_to_end();
    g_assert_cmpstr(figure()->title, ==, "At size 1,000, “naive” gives a wrong result.");

    static const char *const cases[][4] = {
        {"size", "0", "the least is 1", "1000"},
        {"size", "10^18", "this computer has", "1000"},
        {"block", "2000", "this device allows 1,024", "256"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        type_into(cases[i][0], cases[i][1]);
        wait_until(shows(cases[i][0], cases[i][2]));
        xdotool("key ctrl+Return");
        g_assert_false(gtk_widget_is_sensitive(named("run")));
        type_into(cases[i][0], cases[i][3]);
    }

    export_as("chart.gif");
    wait_until(search(find_dialog(), has_text, "must end in .png"));
    focus(find_dialog());
    xdotool("key Return");
    wait_until(!find_dialog());
    focus(window);
    assert_contains(figure()->title, "gives a wrong result");
    close_window();
}

static void test_runner_killed(void)
{
    open_window("stub");
    type_into("size", "32,4000");
    xdotool("key alt+m");
    type_into("budget", "100000");
    xdotool("key Return");
    wait_until(shows("status", "cpu at 4,000"));

    g_autoptr(GArray) children = test_children_of(getpid());
    g_assert_cmpuint(children->len, ==, 1);
    kill(g_array_index(children, int, 0), SIGKILL);
    wait_until(shows("trouble", "runner"));
    assert_contains(figure()->note, "3 of 3 results are right");

    type_into("size", "20");
    run_to_end();
    g_assert_null(named("trouble"));
    assert_contains(figure()->title, "At size 20 × 20");

    /* Closing in the middle of a run is clean too. */
    type_into("size", "4000");
    click("run");
    wait_until(shows("status", "cpu at 4,000"));
    close_window();
}

static void test_devices(void)
{
    open_window("13000 61:10 86:28");
    g_assert_nonnull(shows("device", "Stand-in 86"));
    g_assert_null(named("notice"));
    type_into("size", "15000");
    wait_until(shows("size", "the Stand-in 86 has 2 GiB"));

    xdotool("key alt+2");
    wait_until(shows("device-name", "Stand-in 86") && shows("temperature", "42 °C") &&
               shows("power", "not reported"));
    g_assert_nonnull(search(window, has_text, "10.8 TFLOP/s"));
    g_autoptr(GdkPixbuf) picture = export_and_read("memory.png");
    g_assert_cmpstr(gdk_pixbuf_get_option(picture, "tEXt::Title"), ==,
                    "The memory hierarchy of the Stand-in 86");

    choose("device", "Stand-in 61");
    wait_until(shows("temperature", "41 °C") && shows("notice", "NVRTC"));
    choose("shown-device", "CPU");
    wait_until(shows("device-name", test_machine()->cpu.name) && shows("used", "iB of"));
    close_window();
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    gtk_init();
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    application = gx_application_new();
    g_assert_true(g_application_register(application, NULL, NULL));
    g_application_set_default(application);

    g_test_add_func("/window/first-run", test_first_run);
    g_test_add_func("/window/choose-run-stop-export", test_choose_run_stop_export);
    g_test_add_func("/window/mistakes", test_mistakes);
    g_test_add_func("/window/runner-killed", test_runner_killed);
    g_test_add_func("/window/devices", test_devices);
    int status = test_run();
    g_object_unref(application);
    return status;
}
