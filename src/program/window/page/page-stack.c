#include "program/window/page/page-stack.h"

#include "common/job/input-source.h"
#include "common/user-code/user-code.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxPageStack {
    AdwBin parent;
    AdwViewStack *stack;
    GxPage *page; /* in view */
    GxCurrentDevice *current;
    GxExportOptions export_options;
    GxExperiment *waiting; /* opened before a device was known, or NULL */
    char *experiment_path;
};

static guint changed_signal, page_built_signal;

G_DEFINE_FINAL_TYPE(GxPageStack, gx_page_stack, ADW_TYPE_BIN)

GxPageStack *gx_page_stack_of(gpointer widget)
{
    return GX_PAGE_STACK(gtk_widget_get_ancestor(widget, GX_TYPE_PAGE_STACK));
}

AdwViewStack *gx_page_stack_get_view_stack(GxPageStack *self)
{
    return self->stack;
}

GxPageSlot *gx_page_stack_first_slot(GxPageStack *self)
{
    return GX_PAGE_SLOT(gtk_widget_get_first_child(GTK_WIDGET(self->stack)));
}

GxPage *gx_page_stack_get_page(GxPageStack *self)
{
    return self->page;
}

GxExportOptions *gx_page_stack_get_export_options(GxPageStack *self)
{
    return &self->export_options;
}

/* Pages still emit signals while the window is being destroyed, when nobody should react. */
static void emit_changed(GxPageStack *self)
{
    if (self->page && gtk_widget_get_root(GTK_WIDGET(self)))
        g_signal_emit(self, changed_signal, 0);
}

static GxPage *ensure_page(GxPageStack *self, GxPageSlot *slot)
{
    const GxPageClass *klass = slot->page_class;
    if (slot->page)
        return slot->page;
    slot->page = g_object_new(G_TYPE_FROM_CLASS(klass), "current-device", self->current, NULL);
    adw_bin_set_child(ADW_BIN(slot), GTK_WIDGET(slot->page));
    g_signal_connect_object(slot->page, "chart-changed", G_CALLBACK(emit_changed), self,
                            G_CONNECT_SWAPPED);
    if (klass->presenting_changed)
        klass->presenting_changed(slot->page);
    g_signal_emit(self, page_built_signal, 0, slot->page);
    if (self->current->device)
        klass->device_changed(slot->page, FALSE);
    return slot->page;
}

gpointer gx_page_stack_find(GxPageStack *self, GType type)
{
    GX_FOR_EACH_SLOT (slot, self)
        if (G_TYPE_FROM_CLASS(slot->page_class) == type)
            return ensure_page(self, slot);
    g_assert_not_reached();
}

void gx_page_stack_present(gpointer page)
{
    adw_view_stack_set_visible_child(gx_page_stack_of(page)->stack, gtk_widget_get_parent(page));
}

/* The window's Run and Stop act on the page in view, or on the first page if it has no actions. */
static void on_slot_shown(GxPageStack *self)
{
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
    if (!window)
        return;
    GxPage *page = ensure_page(self, GX_PAGE_SLOT(adw_view_stack_get_visible_child(self->stack)));
    if (GX_PAGE_GET_CLASS(page)->takes_focus)
        gtk_widget_grab_focus(GTK_WIDGET(page));
    if (GX_PAGE_GET_CLASS(page)->enter)
        GX_PAGE_GET_CLASS(page)->enter(page, self->page);
    self->page = page;
    GxPage *runner = gx_page_get_actions(page) ? page : gx_page_stack_first_slot(self)->page;
    gtk_widget_insert_action_group(window, "experiment",
                                   G_ACTION_GROUP(gx_page_get_actions(runner)));
    emit_changed(self);
}

void gx_page_stack_open_file(GxPageStack *self, const char *path)
{
    GxPageSlot *chosen = NULL;
    GX_FOR_EACH_SLOT (slot, self)
        if (slot->page_class->accepts_file && slot->page_class->accepts_file(path))
            chosen = slot;
    g_return_if_fail(chosen);
    adw_view_stack_set_visible_child(self->stack, GTK_WIDGET(chosen));
    chosen->page_class->open_file(chosen->page, path);
}

static gboolean reads_files(const GxJob *job)
{
    g_autofree const char **names = gx_job_keys(job->inputs);
    for (const char **name = names; *name; name++)
        if (gx_input_is_file(g_hash_table_lookup(job->inputs, *name)))
            return TRUE;
    return FALSE;
}

void gx_page_stack_protect_runs(const GxExperiment *experiment)
{
    GX_FOR_PTRS (GxReport, report, experiment->runs)
        report->is_read_only = gx_job_has_user_code(report->job) || reads_files(report->job);
}

void gx_page_stack_open_experiment(GxPageStack *self, GxExperiment *experiment)
{
    g_clear_pointer(&self->waiting, gx_experiment_free);
    if (!self->current->device) {
        self->waiting = experiment;
        return;
    }
    GxPageSlot *chosen = gx_page_stack_first_slot(self);
    GX_FOR_EACH_SLOT (slot, self)
        if (slot->page_class->accepts_experiment &&
            slot->page_class->accepts_experiment(experiment))
            chosen = slot;
    g_autoptr(GError) error = NULL;
    gx_page_stack_protect_runs(experiment);
    chosen->page_class->open_experiment(ensure_page(self, chosen), experiment, &error);
    if (error)
        gx_widget_show_error(GTK_WIDGET(self), _("The File Was Not Opened"), error->message);
}

/* This runs after the pages' own handlers. The session restores its results on "changed", so a file
 * that was waiting replaces those, and not the other way round. */
static void on_device_changed(GxPageStack *self)
{
    emit_changed(self);
    if (self->waiting)
        gx_page_stack_open_experiment(self, g_steal_pointer(&self->waiting));
}

void gx_page_stack_set_experiment_path(GxPageStack *self, const char *path)
{
    g_free(self->experiment_path);
    self->experiment_path = g_strdup(path);
}

GxOverwriteCheck *gx_page_stack_list_inputs(GxPageStack *self, GxSaveKind kind)
{
    GxOverwriteCheck *check = gx_overwrite_check_new();
    GX_FOR_EACH_SLOT (slot, self)
        if (slot->page)
            slot->page_class->add_inputs(slot->page, check, kind);
    if (kind != GX_SAVING_EXPERIMENT)
        gx_overwrite_check_input(check, self->experiment_path);
    return check;
}

gboolean gx_page_stack_check_output(GxPageStack *self, const char *path, GxSaveKind kind,
                                    GError **error)
{
    g_autoptr(GxOverwriteCheck) check = gx_page_stack_list_inputs(self, kind);
    return gx_overwrite_check_output(check, path, NULL, error);
}

void gx_page_stack_start(GxPageStack *self, GxCurrentDevice *current)
{
    self->current = g_object_ref(current);
    self->stack = ADW_VIEW_STACK(adw_bin_get_child(ADW_BIN(self)));
    g_signal_connect_object(current, "changed", G_CALLBACK(on_device_changed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(self->stack, "notify::visible-child", G_CALLBACK(on_slot_shown), self,
                            G_CONNECT_SWAPPED);
    on_slot_shown(self);
    GX_FOR_EACH_SLOT (slot, self)
        if (slot->page_class->is_built_at_start)
            ensure_page(self, slot);
}

static void finalize(GObject *object)
{
    GxPageStack *self = GX_PAGE_STACK(object);
    g_clear_object(&self->current);
    gx_export_options_clear(&self->export_options);
    g_clear_pointer(&self->waiting, gx_experiment_free);
    g_free(self->experiment_path);
    G_OBJECT_CLASS(gx_page_stack_parent_class)->finalize(object);
}

static void gx_page_stack_class_init(GxPageStackClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
    page_built_signal = g_signal_new("page-built", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 1, GX_TYPE_PAGE);
}

static void gx_page_stack_init(GxPageStack *self)
{
}
