/* The about and shortcuts windows. */
#include "config.h"
#include "support/window-driver.h"

static GtkWidget *dialog;

static void await_dialog(void)
{
    wait_until(find_dialog());
    dialog = find_dialog();
    g_object_add_weak_pointer(G_OBJECT(dialog), (gpointer *)&dialog);
    focus(dialog);
}

static void close_dialog(void)
{
    xdotool("key Escape");
    wait_until(!dialog);
    focus(window);
}

static gboolean lists_keys(GtkWidget *widget, const char *keys)
{
    if (!GTK_IS_SHORTCUT_LABEL(widget))
        return FALSE;
    g_auto(GStrv) listed =
        g_strsplit(gtk_shortcut_label_get_accelerator(GTK_SHORTCUT_LABEL(widget)), " ", -1);
    for (char **each = listed; *each; each++) {
        g_autoptr(GtkShortcutTrigger) shown = gtk_shortcut_trigger_parse_string(*each),
                                      wanted = gtk_shortcut_trigger_parse_string(keys);
        if (gtk_shortcut_trigger_equal(shown, wanted))
            return TRUE;
    }
    return FALSE;
}

static void test_shortcuts(void)
{
    open_window("stub");
    xdotool("key ctrl+question");
    await_dialog();

    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(window));
    g_auto(GStrv) actions = gtk_application_list_action_descriptions(application);
    g_assert_cmpuint(g_strv_length(actions), >, 10);
    for (char **action = actions; *action; action++) {
        g_auto(GStrv) keys = gtk_application_get_accels_for_action(application, *action);
        if (!search(dialog, lists_keys, keys[0]))
            g_error("ui/shortcuts.ui does not list %s, for %s", keys[0], *action);
    }
    g_assert_nonnull(search(dialog, has_text, "Page Down"));
    close_dialog();
    close_window();
}

static void test_about(void)
{
    open_window("stub");
    xdotool("key F10");
    wait_until(search(window, has_text, "About GPU Explorer"));
    click_on(search(window, has_text, "About GPU Explorer"), 0.3);
    await_dialog();

    AdwAboutWindow *about = ADW_ABOUT_WINDOW(dialog);
    GtkIconTheme *icons = gtk_icon_theme_get_for_display(gdk_display_get_default());
    g_assert_nonnull(search(dialog, has_text, GX_VERSION));
    g_assert_true(gtk_icon_theme_has_icon(icons, adw_about_window_get_application_icon(about)));
    g_assert_nonnull(strstr(adw_about_window_get_debug_info(about), "\nGTK 4."));
    close_dialog();
    close_window();
}

int main(int argc, char **argv)
{
    test_window_init(&argc, &argv);
    g_test_add_func("/window-help/shortcuts", test_shortcuts);
    g_test_add_func("/window-help/about", test_about);
    return test_window_run();
}
