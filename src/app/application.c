#include "app/application.h"

#include "app/window.h"
#include "config.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define PATH_KEY "gx-path"

static void on_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                          "GPU Explorer", "application-icon", "gx-device-symbolic", "version",
                          GX_VERSION, "comments", _("See why a GPU is fast, and when it is not."),
                          /* Translators: say who or what made the translation. */
                          "translator-credits", _("translator-credits"), "license-type",
                          GTK_LICENSE_GPL_3_0, NULL);
}

static void on_quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    for (GList *windows; (windows = gtk_application_get_windows(application));)
        gtk_window_destroy(windows->data);
}

/* Logging out must not cost the last state. */
static gboolean on_signal(gpointer application)
{
    on_quit(NULL, NULL, application);
    return G_SOURCE_REMOVE;
}

static void on_startup(GtkApplication *application)
{
    static const GActionEntry actions[] = {{"about", on_about}, {"quit", on_quit}};
    static const char *const shortcuts[][4] = {
        {"experiment.run", "<Control>Return", "<Control>KP_Enter"},
        {"experiment.stop", "Escape"},
        {"win.export", "<Control>e"},
        {"win.page::experiment", "<Alt>1"},
        {"win.page::kernel", "<Alt>2"},
        {"win.page::inspect", "<Alt>3"},
        {"win.page::device", "<Alt>4"},
        {"win.page::lessons", "<Alt>5"},
        {"win.open", "<Control>o"},
        {"win.copy-chart", "<Control><Shift>c"},
        {"win.present", "F5", "<Shift>F5"},
        {"app.quit", "<Control>q"},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i][0], &shortcuts[i][1]);
}

static void on_activate(GtkApplication *application, GxClient *client)
{
    GxWindow *window = gx_window_new(application, client);
    const char *path = g_object_get_data(G_OBJECT(application), PATH_KEY);
    gx_window_recall(window, path == NULL);
    gtk_window_present(GTK_WINDOW(window));
    if (path)
        gx_window_open(window, path);
}

GApplication *gx_application_new(void)
{
    /* Each launch is its own process, with its own environment, folder and runner. */
    AdwApplication *application = adw_application_new(GX_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);

    return G_APPLICATION(application);
}

int gx_application_main(const char *path)
{
    g_set_prgname("gpu-explorer");
    g_set_application_name("GPU Explorer");
    if (!gtk_init_check()) {
        g_printerr("gpu-explorer: %s\n", _("There is no display for the window. The commands need "
                                           "none: see “gpu-explorer --help”."));
        return 2;
    }
    g_autoptr(GxClient) client = gx_client_new();
    gx_client_put_first(client);
    g_autoptr(GApplication) application = gx_application_new();
    g_object_set_data(G_OBJECT(application), PATH_KEY, (gpointer)path);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), client);
    for (const int *number = (const int[]){SIGTERM, SIGINT, SIGHUP, 0}; *number; number++)
        g_unix_signal_add(*number, on_signal, application);
    return g_application_run(application, 0, NULL);
}
