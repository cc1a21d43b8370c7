#include "program/window/main-window.h"

#include "program/window/device/device-page.h"
#include "program/window/experiment/experiment-page.h"
#include "program/window/export-actions.h"
#include "program/window/file-actions.h"
#include "program/window/help/help-window.h"
#include "program/window/inspect/inspect-page.h"
#include "program/window/kernel/kernel-page.h"
#include "program/window/lessons/lesson-page.h"
#include "program/window/machines/device-drop-down.h"
#include "program/window/machines/machine-banner.h"
#include "program/window/machines/machines-dialog.h"
#include "program/window/preferences/preferences-window.h"
#include "program/window/session.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* In a narrower window, the header bar has the pages' names under their icons. */
#define WIDE_PIXELS 1240

struct _GxMainWindow {
    AdwApplicationWindow parent;
    GxTextZoom *zoom;
    GtkWidget *top;           /* the header bar and the banner */
    GtkWidget *presenter_bar; /* which takes their place while presenting */
    GtkBox *page_buttons;
    AdwViewSwitcher *switcher;
    GxDeviceDropDown *devices;
    GxMachineBanner *banner;
    AdwToastOverlay *toasts;
    GxPageStack *pages;

    GxCurrentDevice *current;
    GxSession *session;   /* NULL for a window that saves nothing */
    GxHelpWindow *help;   /* weak; or NULL */
    AdwToast *zoom_toast; /* weak; or NULL */
    guint inhibit_cookie, policy_source;
};

G_DEFINE_FINAL_TYPE(GxMainWindow, gx_main_window, ADW_TYPE_APPLICATION_WINDOW)

/* The buttons never take the focus, so that a lesson keeps its keys. */
static void add_page_buttons(GxMainWindow *self)
{
    AdwViewStack *stack = gx_page_stack_get_view_stack(self->pages);
    GX_FOR_EACH_SLOT (slot, self->pages) {
        AdwViewStackPage *page = adw_view_stack_get_page(stack, GTK_WIDGET(slot));
        gtk_box_append(self->page_buttons,
                       g_object_new(GTK_TYPE_BUTTON, "label", adw_view_stack_page_get_title(page),
                                    "can-focus", FALSE, "action-target",
                                    g_variant_new_string(adw_view_stack_page_get_name(page)),
                                    "action-name", "win.page", NULL));
    }
}

static void on_present(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    GtkWindow *window = GTK_WINDOW(widget);
    gboolean is_on = !gx_widget_is_presenting(widget);
    (is_on ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, GX_PRESENTING_CLASS);
    (is_on ? gtk_window_fullscreen : gtk_window_unfullscreen)(window);
    gtk_widget_set_visible(self->top, !is_on);
    gtk_widget_set_visible(self->presenter_bar, is_on);
    gx_text_zoom_set_presenting(self->zoom, is_on);
    if (!gtk_widget_get_first_child(GTK_WIDGET(self->page_buttons)))
        add_page_buttons(self);
    gtk_widget_action_set_enabled(widget, "win.leave-presentation", is_on);
    GX_FOR_EACH_SLOT (slot, self->pages)
        if (slot->page && slot->page_class->presenting_changed)
            slot->page_class->presenting_changed(slot->page);

    /* The screen must not go dark in the middle of a lecture. */
    GtkApplication *application = gtk_window_get_application(window);
    if (self->inhibit_cookie)
        gtk_application_uninhibit(application, self->inhibit_cookie);
    self->inhibit_cookie =
        is_on ? gtk_application_inhibit(application, window, GTK_APPLICATION_INHIBIT_IDLE,
                                        _("Presenting"))
              : 0;
}

static void on_page(GtkWidget *widget, const char *action, GVariant *name)
{
    AdwViewStack *stack = gx_page_stack_get_view_stack(GX_MAIN_WINDOW(widget)->pages);
    adw_view_stack_set_visible_child_name(stack, g_variant_get_string(name, NULL));
}

static void on_start_lessons(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_lesson_page_start_first(
        gx_page_stack_find(GX_MAIN_WINDOW(widget)->pages, GX_TYPE_LESSON_PAGE));
}

static void on_open_example(GtkWidget *widget, const char *action, GVariant *name)
{
    GxKernelPage *page = gx_page_stack_find(GX_MAIN_WINDOW(widget)->pages, GX_TYPE_KERNEL_PAGE);
    gx_page_stack_present(page);
    gx_kernel_page_open_example(page, g_variant_get_string(name, NULL));
}

/* The parameter names one of the Inspect page's tabs. */
static void on_inspect(GtkWidget *widget, const char *action, GVariant *view)
{
    gx_inspect_page_show_user_code(
        gx_page_stack_find(GX_MAIN_WINDOW(widget)->pages, GX_TYPE_INSPECT_PAGE),
        g_variant_get_string(view, NULL));
}

/* The parameter names a page of the manual, such as "tutorial", or is "" for the contents. */
static void on_help(GtkWidget *widget, const char *action, GVariant *page)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    if (!self->help)
        g_set_weak_pointer(&self->help, gx_help_window_new(GTK_WINDOW(self)));
    gx_help_window_show(self->help, g_variant_get_string(page, NULL));
}

static void on_preferences(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_preferences_window_show(GX_MAIN_WINDOW(widget)->zoom);
}

static void on_zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_text_zoom_step(GX_MAIN_WINDOW(widget)->zoom,
                      g_str_equal(action, "win.zoom-in") - g_str_equal(action, "win.zoom-out"));
}

/* A key that is held down must not queue up toasts. */
static void on_zoom_refused(GxMainWindow *self)
{
    if (self->zoom_toast)
        return;
    g_set_weak_pointer(&self->zoom_toast, g_object_new(ADW_TYPE_TOAST, "title",
                                                       _("Larger text does not fit in this window"),
                                                       "timeout", 2, NULL));
    adw_toast_overlay_add_toast(self->toasts, self->zoom_toast);
}

static gboolean on_save_keys(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    GxPage *page = gx_page_stack_get_page(GX_MAIN_WINDOW(widget)->pages);
    return !GX_PAGE_GET_CLASS(page)->has_document &&
           gtk_widget_activate_action(widget, "win.save", NULL);
}

static void on_machines(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_machines_dialog_show(GTK_WINDOW(widget), GX_MAIN_WINDOW(widget)->current->machines);
}

static void on_list_changed(GxCurrentDevice *current, GxMainWindow *self)
{
    gx_device_drop_down_show(self->devices, current);
    gx_machine_banner_show(self->banner, current);
}

/* Says how long the machine waited in Slurm's queue, if it did. */
static void on_machine_switched(GxCurrentDevice *current, GxMainWindow *self)
{
    GxLinkStatus wait = {GX_LINK_OPEN, .queued_ms = current->machine->queued_ms};
    g_autofree char *text = gx_link_status_describe(&wait, current->machine->host);
    if (text)
        gx_widget_show_toast(GTK_WIDGET(self->toasts), text);
}

static void on_machine_offered(GxCurrentDevice *current, GxMainWindow *self)
{
    g_autofree char *title =
        g_markup_printf_escaped(_("%s is ready"), gx_client_get_name(current->offered->client));
    adw_toast_overlay_add_toast(self->toasts,
                                g_object_new(ADW_TYPE_TOAST, "title", title, "button-label",
                                             _("Use It"), "action-name", "win.use-machine", NULL));
}

/* Opening a connection that is open already just makes its machine the current one. */
static void on_use_machine(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxConnection *offered = GX_MAIN_WINDOW(widget)->current->offered;
    if (offered && gx_connection_is_open(offered))
        gx_connection_open(offered);
}

/* A machine that has kept the user waiting must not interrupt what they have begun meanwhile. */
static gboolean on_event(GxMainWindow *self, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_BUTTON_PRESS || type == GDK_KEY_PRESS || type == GDK_TOUCH_BEGIN)
        gx_machine_list_cancel_switch(self->current->machines);
    return GDK_EVENT_PROPAGATE;
}

GxMainWindow *gx_main_window_new(GtkApplication *application, GxClient *client)
{
    GxMainWindow *self = g_object_new(GX_TYPE_MAIN_WINDOW, "application", application, NULL);
    self->current = gx_current_device_new(client);
    g_signal_connect(self->current, "list-changed", G_CALLBACK(on_list_changed), self);
    g_signal_connect(self->current, "machine-switched", G_CALLBACK(on_machine_switched), self);
    g_signal_connect(self->current, "machine-offered", G_CALLBACK(on_machine_offered), self);
    gx_page_stack_start(self->pages, self->current);
    /* This comes after the stack's own handler, which builds the page. */
    g_signal_connect_object(gx_page_stack_get_view_stack(self->pages), "notify::visible-child",
                            G_CALLBACK(gx_text_zoom_refit), self->zoom, G_CONNECT_SWAPPED);
    gx_file_actions_add(G_ACTION_MAP(self), self->pages);
    gx_export_actions_add(G_ACTION_MAP(self), self->pages);
    return self;
}

void gx_main_window_open(GxMainWindow *self, const char *path)
{
    gx_file_actions_open(path, self->pages);
}

void gx_main_window_restore_session(GxMainWindow *self, gboolean with_page)
{
    self->session = gx_session_restore(self->pages, with_page);
}

static void choose_policy(gpointer window)
{
    GxMainWindow *self = window;
    self->policy_source = 0;
    double wide = WIDE_PIXELS * gx_text_zoom_get_factor(self->zoom);
    adw_view_switcher_set_policy(self->switcher, gtk_widget_get_width(window) < wide
                                                     ? ADW_VIEW_SWITCHER_POLICY_NARROW
                                                     : ADW_VIEW_SWITCHER_POLICY_WIDE);
}

/* The switcher's layout must not change during an allocation, so that waits for the main loop. */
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
    g_clear_pointer(&self->session, gx_session_close);
    if (self->help)
        gtk_window_destroy(GTK_WINDOW(self->help));
    g_clear_weak_pointer(&self->help);
    g_clear_weak_pointer(&self->zoom_toast);
    g_clear_handle_id(&self->policy_source, g_source_remove);
    if (self->current)
        gx_current_device_close(self->current);
    g_clear_object(&self->current);
    G_OBJECT_CLASS(gx_main_window_parent_class)->dispose(object);
}

static void gx_main_window_class_init(GxMainWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = dispose;
    widget_class->size_allocate = size_allocate;

    g_type_ensure(GX_TYPE_DEVICE_DROP_DOWN);
    g_type_ensure(GX_TYPE_MACHINE_BANNER);
    g_type_ensure(GX_TYPE_TEXT_ZOOM);
    g_type_ensure(GX_TYPE_PAGE_SLOT);
    g_type_ensure(GX_TYPE_PAGE_STACK);
    g_type_ensure(GX_TYPE_EXPERIMENT_PAGE);
    g_type_ensure(GX_TYPE_KERNEL_PAGE);
    g_type_ensure(GX_TYPE_INSPECT_PAGE);
    g_type_ensure(GX_TYPE_DEVICE_PAGE);
    g_type_ensure(GX_TYPE_LESSON_PAGE);
    gx_class_set_template(widget_class, "main-window.ui");
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, top);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, zoom);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, presenter_bar);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, page_buttons);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, switcher);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, devices);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, banner);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, GxMainWindow, pages);
    gtk_widget_class_bind_template_callback(widget_class, on_event);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_refused);

    gtk_widget_class_install_action(widget_class, "win.machines", NULL, on_machines);
    gtk_widget_class_install_action(widget_class, "win.use-machine", NULL, on_use_machine);
    gtk_widget_class_install_action(widget_class, "win.page", "s", on_page);
    gtk_widget_class_install_action(widget_class, "win.start-lessons", NULL, on_start_lessons);
    gtk_widget_class_install_action(widget_class, "win.open-example", "s", on_open_example);
    gtk_widget_class_install_action(widget_class, "win.inspect", "s", on_inspect);
    gtk_widget_class_install_action(widget_class, "win.help", "s", on_help);
    gtk_widget_class_install_action(widget_class, "win.preferences", NULL, on_preferences);
    gtk_widget_class_install_action(widget_class, "win.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "win.zoom-out", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "win.zoom-reset", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "win.present", NULL, on_present);
    gtk_widget_class_install_action(widget_class, "win.leave-presentation", NULL, on_present);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "win.leave-presentation",
                                        NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, on_save_keys, NULL);
}

/* The switcher makes a button for each page, in the pages' order, and gives it no tooltip. */
static void explain_pages(GxMainWindow *self)
{
    const char *const tooltips[] = {
        _("Compare the CPU and the GPU on a built-in operation (Alt+1)"),
        _("Write and run your own kernel, or a whole CUDA program (Alt+2)"),
        _("See what each thread of a kernel does, and find its mistakes (Alt+3)"),
        _("See the parts and the limits of the GPU (Alt+4)"),
        _("Learn step by step, or present to a class (Alt+5)"),
    };
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->switcher));
    for (gsize i = 0; button && i < G_N_ELEMENTS(tooltips); i++) {
        gtk_widget_set_tooltip_text(button, tooltips[i]);
        button = gtk_widget_get_next_sibling(button);
    }
}

static void gx_main_window_init(GxMainWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    explain_pages(self);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.leave-presentation", FALSE);
}
