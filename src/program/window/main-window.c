#include "program/window/main-window-private.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* Narrower than this, the header has the pages' names under their icons. */
#define WIDE_PIXELS 1240

G_DEFINE_FINAL_TYPE(GxMainWindow, gx_main_window, ADW_TYPE_APPLICATION_WINDOW)

gboolean gx_window_shows(GxMainWindow *self, const char *page)
{
    return g_strcmp0(adw_view_stack_get_visible_child_name(self->pages), page) == 0;
}

GxResultsView *gx_window_get_results(GxMainWindow *self)
{
    if (gx_window_shows(self, "kernel") && self->kernel_page)
        return gx_kernel_page_get_results(self->kernel_page);
    return gx_window_shows(self, "experiment")
               ? gx_experiment_page_get_results(self->experiment_page)
               : NULL;
}

const GxFigure *gx_window_get_figure(GxMainWindow *self)
{
    if (gx_window_shows(self, "inspect") && self->inspect_page)
        return gx_inspect_page_get_figure(self->inspect_page);
    if (gx_window_shows(self, "lessons") && self->lesson_page)
        return gx_lesson_page_get_figure(self->lesson_page);
    if (gx_window_shows(self, "device"))
        return gx_device_page_get_figure(self->device_page);
    return gx_window_get_results(self) ? gx_results_view_get_figure(gx_window_get_results(self))
                                       : NULL;
}

static void set_presenting(GxMainWindow *self, gboolean is_wanted)
{
    GtkWidget *widget = GTK_WIDGET(self);
    (is_wanted ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget,
                                                                         GX_PRESENTING_CLASS);
    (is_wanted ? gtk_window_fullscreen : gtk_window_unfullscreen)(GTK_WINDOW(self));
    gtk_widget_set_visible(self->top, !is_wanted);
    gtk_widget_action_set_enabled(widget, "win.leave-presentation", is_wanted);
    if (self->lesson_page)
        gx_lesson_page_follow_presenting(self->lesson_page);

    /* The screen must not go dark in the middle of a lecture. */
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
    if (self->inhibition)
        gtk_application_uninhibit(application, self->inhibition);
    self->inhibition = is_wanted
                           ? gtk_application_inhibit(application, GTK_WINDOW(self),
                                                     GTK_APPLICATION_INHIBIT_IDLE, _("Presenting"))
                           : 0;
}

static void on_present(GtkWidget *widget, const char *action, GVariant *parameter)
{
    set_presenting(GX_MAIN_WINDOW(widget), !gx_widget_is_presenting(widget));
}

static void on_page(GtkWidget *widget, const char *action, GVariant *name)
{
    adw_view_stack_set_visible_child_name(GX_MAIN_WINDOW(widget)->pages,
                                          g_variant_get_string(name, NULL));
}

static void watch_bar(GxMainWindow *self, GxRunBar *bar)
{
    g_signal_connect_swapped(bar, "chart-changed", G_CALLBACK(gx_window_update_exports), self);
    g_signal_connect_swapped(bar, "ended", G_CALLBACK(gx_window_keep_soon), self);
}

static GxKernelPage *need_kernel_page(gpointer window)
{
    GxMainWindow *self = window;
    if (self->kernel_page)
        return self->kernel_page;
    self->kernel_page = g_object_new(GX_TYPE_KERNEL_PAGE, NULL);
    adw_bin_set_child(self->kernel_place, GTK_WIDGET(self->kernel_page));
    watch_bar(self, gx_kernel_page_get_bar(self->kernel_page));
    gx_window_show_waiting(self);
    if (gx_window_get_device(self))
        gx_kernel_page_set_device(self->kernel_page, self->client, self->machine,
                                  gx_window_get_device(self));
    return self->kernel_page;
}

static GxLessonPage *need_lesson_page(GxMainWindow *self)
{
    if (self->lesson_page)
        return self->lesson_page;
    self->lesson_page = g_object_new(GX_TYPE_LESSON_PAGE, NULL);
    adw_bin_set_child(self->lesson_place, GTK_WIDGET(self->lesson_page));
    g_signal_connect_swapped(self->lesson_page, "chart-changed",
                             G_CALLBACK(gx_window_update_exports), self);
    gx_lesson_page_follow_presenting(self->lesson_page);
    gx_lesson_page_read_place(self->lesson_page, self->last_lesson);
    if (gx_window_get_device(self))
        gx_lesson_page_set_device(self->lesson_page, self->client, self->machine,
                                  gx_window_get_device(self));
    return self->lesson_page;
}

/* It takes up the kernel of the page that the user comes from. */
static void enter_inspect_page(GxMainWindow *self)
{
    if (!self->inspect_page) {
        self->inspect_page = gx_inspect_page_new(need_kernel_page, self);
        adw_bin_set_child(self->inspect_place, GTK_WIDGET(self->inspect_page));
        g_signal_connect_swapped(self->inspect_page, "chart-changed",
                                 G_CALLBACK(gx_window_update_exports), self);
        if (gx_window_get_device(self))
            gx_inspect_page_set_device(self->inspect_page, self->client, self->machine,
                                       gx_window_get_device(self));
    }
    g_autoptr(GxJob) job = gx_experiment_page_new_job(self->experiment_page);
    if (self->last_page == GTK_WIDGET(self->kernel_place))
        gx_inspect_page_follow(self->inspect_page, NULL);
    else if (self->last_page == GTK_WIDGET(self->experiment_page))
        gx_inspect_page_follow(self->inspect_page, job);
}

/* The menu and the shortcuts run and stop the page that is shown. */
static void on_page_shown(GxMainWindow *self)
{
    GtkWidget *page = adw_view_stack_get_visible_child(self->pages);
    if (!self->client)
        return;
    if (page == GTK_WIDGET(self->kernel_place))
        gtk_widget_grab_focus(GTK_WIDGET(need_kernel_page(self)));
    if (page == GTK_WIDGET(self->inspect_place))
        enter_inspect_page(self);
    if (page == GTK_WIDGET(self->lesson_place))
        gtk_widget_grab_focus(GTK_WIDGET(need_lesson_page(self)));
    self->last_page = page;
    GxRunBar *bar = gx_window_shows(self, "kernel")
                        ? gx_kernel_page_get_bar(self->kernel_page)
                        : gx_experiment_page_get_bar(self->experiment_page);
    gtk_widget_insert_action_group(
        GTK_WIDGET(self), "experiment",
        gx_window_shows(self, "inspect")   ? gx_inspect_page_get_actions(self->inspect_page)
        : gx_window_shows(self, "lessons") ? gx_lesson_page_get_actions(self->lesson_page)
                                           : gx_run_bar_get_actions(bar));
    gx_window_update_exports(self);
}

static void on_edit(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    const char *operation = NULL, *variant = NULL;
    g_variant_get(parameter, "(&s&s)", &operation, &variant);
    g_autoptr(GxJob) job = gx_experiment_page_new_job(self->experiment_page);
    adw_view_stack_set_visible_child_name(self->pages, "kernel");
    gx_kernel_page_edit(self->kernel_page, gx_operation_find(operation, NULL), variant, job);
}

GxMainWindow *gx_main_window_new(GtkApplication *application, GxClient *client)
{
    GxMainWindow *self = g_object_new(GX_TYPE_MAIN_WINDOW, "application", application, NULL);
    self->client = client;
    on_page_shown(self);
    gx_window_find_devices(self);
    return self;
}

static void choose_policy(gpointer window)
{
    GxMainWindow *self = window;
    self->policy_source = 0;
    adw_view_switcher_set_policy(self->switcher, gtk_widget_get_width(window) < WIDE_PIXELS
                                                     ? ADW_VIEW_SWITCHER_POLICY_NARROW
                                                     : ADW_VIEW_SWITCHER_POLICY_WIDE);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    GTK_WIDGET_CLASS(gx_main_window_parent_class)->size_allocate(widget, width, height, baseline);
    if (!self->policy_source)
        self->policy_source = g_idle_add_once(choose_policy, self);
}

static void dispose(GObject *object)
{
    GxMainWindow *self = GX_MAIN_WINDOW(object);
    gx_window_keep_for_good(self);
    g_clear_handle_id(&self->policy_source, g_source_remove);
    gx_export_options_clear(&self->style);
    g_clear_pointer(&self->experiment_path, g_free);
    gx_window_leave_devices(self);
    G_OBJECT_CLASS(gx_main_window_parent_class)->dispose(object);
}

/* The pages use the fleet's clients until they have gone. */
static void finalize(GObject *object)
{
    G_GNUC_UNUSED g_autoptr(GxMachineList) machines = GX_MAIN_WINDOW(object)->machines;
    G_OBJECT_CLASS(gx_main_window_parent_class)->finalize(object);
}

static void gx_main_window_class_init(GxMainWindowClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GTK_WIDGET_CLASS(klass)->size_allocate = size_allocate;

    g_type_ensure(GX_TYPE_DEVICE_PAGE);
    g_type_ensure(GX_TYPE_EXPERIMENT_PAGE);
    GtkWidgetClass *widget_class = gx_class_set_template(klass, "main-window.ui");
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, top);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, switcher);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, device);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, lesson_place);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, notice);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, notice_text);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, retry);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, give_up);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, experiment_page);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, device_page);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, kernel_place);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, inspect_place);
    gtk_widget_class_bind_template_callback(widget_class, on_page_shown);
    gx_window_install_devices(widget_class);
    gx_window_install_file_actions(widget_class);
    gx_window_install_export_actions(widget_class);
    gtk_widget_class_install_action(widget_class, "win.page", "s", on_page);
    gtk_widget_class_install_action(widget_class, "win.present", NULL, on_present);
    gtk_widget_class_install_action(widget_class, "win.leave-presentation", NULL, on_present);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "win.leave-presentation",
                                        NULL);
    gtk_widget_class_install_action(widget_class, "win.edit", "(ss)", on_edit);
}

static void gx_main_window_init(GxMainWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gx_drop_down_ellipsize(self->device);
    gx_window_add_export_switches(self);
    watch_bar(self, gx_experiment_page_get_bar(self->experiment_page));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.leave-presentation", FALSE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.bring-back", FALSE);
    gx_widget_accept_drops(GTK_WIDGET(self), GTK_PHASE_BUBBLE, gx_window_open_chosen, self);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.export", FALSE);
}
