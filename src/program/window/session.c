/* The state and the preferences that return at the next start. */
#include "program/window/main-window-private.h"
#include "program/window/settings.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* Writing takes a core, so it waits until the user has paused between runs. */
#define KEEP_AFTER_MS 3000
#define LEAST_PIXELS 400
#define MOST_PIXELS 8192

static JsonObject *gather_settings(GxMainWindow *self)
{
    JsonObject *settings = gx_json_new_document();
    int width = 0, height = 0;
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    json_object_set_int_member(settings, "width", width);
    json_object_set_int_member(settings, "height", height);
    json_object_set_boolean_member(settings, "maximized",
                                   gtk_window_is_maximized(GTK_WINDOW(self)));
    gx_json_set_string(settings, "page", adw_view_stack_get_visible_child_name(self->pages));
    if (self->lesson_page)
        gx_lesson_page_write_place(self->lesson_page, gx_json_add_object(settings, "lesson"));
    else if (self->last_lesson)
        json_object_set_object_member(settings, "lesson", json_object_ref(self->last_lesson));
    return settings;
}

/* Only what has changed is written, or every run would wake the desktop's settings service. */
static void keep_preference(GxMainWindow *self, const char *key, GVariant *value)
{
    g_autoptr(GVariant) now = g_variant_ref_sink(value),
                        before = g_settings_get_value(self->preferences, key);
    if (!g_variant_equal(now, before))
        g_settings_set_value(self->preferences, key, now);
}

static void keep_style(GxMainWindow *self)
{
    const GxExportOptions *style = &self->style;
    keep_preference(self, "chart-size", g_variant_new_string(style->size ? style->size : ""));
    keep_preference(self, "chart-scale", g_variant_new_string(style->scale ? style->scale : ""));
    keep_preference(self, "chart-dark", g_variant_new_boolean(style->dark));
}

/* NULL for an empty one. */
static char *dup_preference(GxMainWindow *self, const char *key)
{
    g_autofree char *text = g_settings_get_string(self->preferences, key);
    return *text ? g_steal_pointer(&text) : NULL;
}

/* A window.json that has the style is from before there were preferences, and hands it over. */
static void recall_style(GxMainWindow *self, JsonObject *state)
{
    if (self->preferences && !json_object_has_member(state, "chart_dark"))
        self->style = (GxExportOptions){dup_preference(self, "chart-size"),
                                        dup_preference(self, "chart-scale"),
                                        g_settings_get_boolean(self->preferences, "chart-dark")};
    else
        self->style = (GxExportOptions){g_strdup(gx_json_string(state, "chart_size", NULL)),
                                        g_strdup(gx_json_string(state, "chart_scale", NULL)),
                                        gx_json_flag(state, "chart_dark")};
    GxExportStyle style;
    if (!gx_export_style_parse(&style, &self->style, NULL))
        gx_export_options_clear(&self->style);
}

/* What has been read and not yet shown must not be written over. */
static void keep(GxMainWindow *self)
{
    GxExperiment *experiments[GX_N_LAST] = {NULL};
    g_autoptr(GxJob) job = gx_experiment_page_new_job(self->experiment_page);
    if (!self->last[GX_LAST_EXPERIMENT])
        experiments[GX_LAST_EXPERIMENT] =
            gx_results_view_capture(gx_experiment_page_get_results(self->experiment_page), job);
    GxResultsView *results =
        self->kernel_page ? gx_kernel_page_get_results(self->kernel_page) : NULL;
    if (results && gx_results_view_get_report(results))
        experiments[GX_LAST_KERNEL] =
            gx_results_view_capture(results, gx_results_view_get_report(results)->job);
    gx_session_store_save(self->last_state, gather_settings(self), experiments);
    if (self->preferences)
        keep_style(self);
}

static void on_keep_due(gpointer window)
{
    GxMainWindow *self = window;
    self->keep_source = 0;
    if (!gx_run_bar_is_running(gx_experiment_page_get_bar(self->experiment_page)) &&
        !(self->kernel_page && gx_run_bar_is_running(gx_kernel_page_get_bar(self->kernel_page))))
        keep(self);
}

void gx_window_keep_soon(GxMainWindow *self)
{
    g_clear_handle_id(&self->keep_source, g_source_remove);
    if (self->last_state)
        self->keep_source = g_timeout_add_once(KEEP_AFTER_MS, on_keep_due, self);
}

void gx_window_keep_for_good(GxMainWindow *self)
{
    g_clear_handle_id(&self->keep_source, g_source_remove);
    if (self->last_state)
        keep(self);
    g_clear_pointer(&self->last_state, gx_session_store_close);
    if (self->preferences)
        g_settings_sync();
    g_clear_object(&self->preferences);
    g_clear_pointer(&self->waiting, gx_experiment_free);
    g_clear_pointer(&self->displaced, gx_experiment_free);
    g_clear_pointer(&self->last_lesson, json_object_unref);
    for (GxLast i = 0; i < GX_N_LAST; i++)
        g_clear_pointer(&self->last[i], gx_experiment_free);
}

static void on_recalled(GxLast which, GxExperiment *experiment, const char *trouble,
                        gpointer window)
{
    GxMainWindow *self = window;
    self->last[which] = experiment;
    if (trouble)
        gx_widget_show_error(window, _("The Last Results Were Set Aside"), trouble);
    gx_window_show_waiting(self);
}

void gx_main_window_restore_session(GxMainWindow *self, gboolean with_page)
{
    g_autoptr(JsonObject) settings = NULL;
    self->last_state = gx_session_store_open(&settings, on_recalled, self);
    gint64 width = gx_json_int(settings, "width", 0), height = gx_json_int(settings, "height", 0);
    if (MIN(width, height) >= LEAST_PIXELS && MAX(width, height) <= MOST_PIXELS)
        gtk_window_set_default_size(GTK_WINDOW(self), (int)width, (int)height);
    if (gx_json_flag(settings, "maximized"))
        gtk_window_maximize(GTK_WINDOW(self));

    self->preferences = gx_settings_new();
    if (self->preferences)
        gx_machine_list_load(self->machines, self->preferences);
    recall_style(self, settings);
    if (gx_json_object(settings, "lesson"))
        self->last_lesson = json_object_ref(gx_json_object(settings, "lesson"));
    const char *page = gx_json_string(settings, "page", "");
    if (with_page && adw_view_stack_get_child_by_name(self->pages, page))
        adw_view_stack_set_visible_child_name(self->pages, page);
}
