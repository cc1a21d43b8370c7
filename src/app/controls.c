#include "app/controls.h"

#include "app/control-row.h"
#include "app/launch-preview.h"
#include "app/variant-chooser.h"
#include "app/widgets.h"
#include "core/names.h"

#include <glib/gi18n.h>

/* The first thing that a newcomer sees: it shows the GPU both losing and winning. */
#define FIRST_OPERATION "matmul"

struct _GxControls {
    AdwBin parent;
    GtkDropDown *operation;
    GtkLabel *summary;
    GxVariantChooser *variants;
    GtkBox *parameters, *inputs;
    GxLaunchPreview *preview;
    GtkExpander *more;
    GtkCheckButton *warm_cache;

    const GxOperation *shown; /* NULL while the controls are being rebuilt */
    GHashTable *left;         /* GxOperation → the GxJob that it was left with */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxControls, gx_controls, ADW_TYPE_BIN)

static void emit_changed(GxControls *self)
{
    if (self->shown)
        g_signal_emit(self, changed_signal, 0);
}

static void collect_rows(GtkWidget *widget, GPtrArray *rows)
{
    if (GX_IS_CONTROL_ROW(widget))
        g_ptr_array_add(rows, widget);
    else if (GTK_IS_EXPANDER(widget)) /* which keeps its child out of the tree while closed */
        collect_rows(gtk_expander_get_child(GTK_EXPANDER(widget)), rows);
    else
        for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
             child = gtk_widget_get_next_sibling(child))
            collect_rows(child, rows);
}

static GPtrArray *rows_in(gpointer widget)
{
    GPtrArray *rows = g_ptr_array_new();
    collect_rows(widget, rows);
    return rows;
}

GxJob *gx_controls_new_job(GxControls *self)
{
    GxJob *job = gx_job_new();
    gx_job_set(job, "operation", self->shown->name);
    job->variant = gx_variant_chooser_dup_text(self->variants);
    job->warm_cache = gtk_check_button_get_active(self->warm_cache);

    g_autoptr(GPtrArray) rows = rows_in(self);
    for (guint i = 0; i < rows->len; i++) {
        g_autofree char *text = gx_control_row_dup_text(rows->pdata[i]);
        gx_job_set(job, gx_control_row_get_field(rows->pdata[i]), text);
    }
    return job;
}

void gx_controls_set(GxControls *self, const char *field, const char *text)
{
    g_autoptr(GPtrArray) rows = rows_in(self), folded = rows_in(self->more);
    for (guint i = 0; i < rows->len; i++) {
        if (!g_str_equal(gx_control_row_get_field(rows->pdata[i]), field))
            continue;
        gx_control_row_set_text(rows->pdata[i], text);
        if (g_ptr_array_find(folded, rows->pdata[i], NULL))
            gtk_expander_set_expanded(self->more, TRUE);
    }
}

void gx_controls_show_plan(GxControls *self, const GxPlan *plan)
{
    g_autoptr(GPtrArray) rows = rows_in(self), folded = rows_in(self->more);
    for (guint i = 0; i < rows->len; i++)
        if (gx_control_row_show_notes(rows->pdata[i], plan) &&
            g_ptr_array_find(folded, rows->pdata[i], NULL))
            gtk_expander_set_expanded(self->more, TRUE);
    gx_variant_chooser_show_notes(self->variants, plan);
    gx_launch_preview_show(self->preview, plan);
}

static GxControlRow *add_row(GxControls *self, GtkBox *box, const char *field, const char *title,
                             const char *placeholder, const char *tooltip)
{
    GxControlRow *row = gx_control_row_new(field, title, placeholder);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row), tooltip);
    g_signal_connect_swapped(row, "changed", G_CALLBACK(emit_changed), self);
    gtk_box_append(box, GTK_WIDGET(row));
    gtk_widget_set_visible(GTK_WIDGET(box), TRUE);
    return row;
}

static void add_own_rows(GxControls *self, const GxOperation *operation)
{
    GtkBox *boxes[] = {self->parameters, self->inputs};
    for (gsize i = 0; i < G_N_ELEMENTS(boxes); i++) {
        gx_box_clear(boxes[i]);
        gtk_widget_set_visible(GTK_WIDGET(boxes[i]), FALSE);
    }
    for (const GxParameter *parameter = operation->parameters; parameter->name; parameter++) {
        GxControlRow *row = add_row(
            self, self->parameters, gx_text("set.%s", parameter->name).text, _(parameter->label),
            parameter->fallback ? parameter->fallback : _("automatic"), _(parameter->summary));
        if (parameter->choices)
            gx_control_row_set_choices(row, parameter->choices);
    }
    for (const GxArraySpec *array = operation->arrays; !array->is_output; array++)
        add_row(self, self->inputs, gx_text("input.%s", array->name).text,
                gx_text(_("Input %s"), array->name).text, "random",
                _("random, zeros, ones, iota, or an expression in i and n"));
}

static GxJob *new_default_job(const GxOperation *operation)
{
    GxJob *job = gx_job_new();
    gx_job_set(job, "size", operation->default_size);
    gx_job_set(job, "type", gx_types[0].name);
    gx_job_set(job, "memory", gx_memory_names[0]);
    for (const GxParameter *parameter = operation->parameters; parameter->name; parameter++)
        gx_job_set(job, gx_text("set.%s", parameter->name).text, parameter->fallback);
    return job;
}

/* Each operation comes back as it was left. */
static void show_operation(GxControls *self)
{
    guint index = gtk_drop_down_get_selected(self->operation);
    if (index == GTK_INVALID_LIST_POSITION)
        return;
    const GxOperation *operation = gx_operations[index];
    if (self->shown)
        g_hash_table_replace(self->left, (gpointer)self->shown, gx_controls_new_job(self));
    if (!g_hash_table_contains(self->left, operation))
        g_hash_table_insert(self->left, (gpointer)operation, new_default_job(operation));
    const GxJob *job = g_hash_table_lookup(self->left, operation);

    self->shown = NULL;
    gtk_label_set_text(self->summary, _(operation->summary));
    gx_variant_chooser_set(self->variants, operation, job->variant);
    gtk_check_button_set_active(self->warm_cache, job->warm_cache);
    add_own_rows(self, operation);
    g_autoptr(GPtrArray) rows = rows_in(self);
    for (guint i = 0; i < rows->len; i++) {
        const char *field = gx_control_row_get_field(rows->pdata[i]);
        gx_control_row_set_text(rows->pdata[i], gx_job_get(job, field));
        if (g_str_equal(field, "size"))
            g_object_set(rows->pdata[i], "placeholder", operation->default_size, NULL);
    }
    self->shown = operation;
    emit_changed(self);
}

static void finalize(GObject *object)
{
    g_hash_table_unref(GX_CONTROLS(object)->left);
    G_OBJECT_CLASS(gx_controls_parent_class)->finalize(object);
}

static void gx_controls_class_init(GxControlsClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");

    g_type_ensure(GX_TYPE_CONTROL_ROW);
    g_type_ensure(GX_TYPE_LAUNCH_PREVIEW);
    g_type_ensure(GX_TYPE_VARIANT_CHOOSER);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, GX_RESOURCE_PREFIX "controls.ui");
    gtk_widget_class_bind_template_child(widget_class, GxControls, operation);
    gtk_widget_class_bind_template_child(widget_class, GxControls, summary);
    gtk_widget_class_bind_template_child(widget_class, GxControls, variants);
    gtk_widget_class_bind_template_child(widget_class, GxControls, parameters);
    gtk_widget_class_bind_template_child(widget_class, GxControls, inputs);
    gtk_widget_class_bind_template_child(widget_class, GxControls, preview);
    gtk_widget_class_bind_template_child(widget_class, GxControls, more);
    gtk_widget_class_bind_template_child(widget_class, GxControls, warm_cache);
    gtk_widget_class_bind_template_callback(widget_class, emit_changed);
    gtk_widget_class_bind_template_callback(widget_class, show_operation);
}

static void gx_controls_init(GxControls *self)
{
    self->left = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)gx_job_unref);
    gtk_widget_init_template(GTK_WIDGET(self));

    g_autofree const char **types = gx_names_of(gx_types);
    types[GX_N_RUN_TYPES] = NULL;
    g_autoptr(GPtrArray) rows = rows_in(self);
    for (guint i = 0; i < rows->len; i++) {
        const char *field = gx_control_row_get_field(rows->pdata[i]);
        if (g_str_equal(field, "type") || g_str_equal(field, "memory"))
            gx_control_row_set_choices(rows->pdata[i],
                                       g_str_equal(field, "type") ? types : gx_memory_names);
        g_signal_connect_swapped(rows->pdata[i], "changed", G_CALLBACK(emit_changed), self);
    }

    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    guint first = 0;
    for (guint i = 0; gx_operations[i]; i++) {
        gtk_string_list_append(titles, _(gx_operations[i]->title));
        first = g_str_equal(gx_operations[i]->name, FIRST_OPERATION) ? i : first;
    }
    g_object_set(self->operation, "model", titles, "selected", first, NULL);
}
