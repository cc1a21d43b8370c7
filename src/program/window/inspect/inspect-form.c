#include "program/window/inspect/inspect-form.h"

#include "common/device/occupancy.h"
#include "common/user-code/user-code.h"
#include "common/util/strv.h"
#include "program/window/widgets/field-row.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxInspectForm {
    GtkBox parent;
    GtkDropDown *subject;
    GxFieldRow *variant, *beside, *size, *block, *grid, *type, *registers;
    GtkBox *parameters;
    GtkLabel *launch;

    GPtrArray *operations;    /* those with kernels, in the drop-down's order */
    const GxOperation *shown; /* the rows' operation; NULL for the user's code */
    const char *partner;      /* the operation whose kernels the row "beside" offers */
    gboolean is_rebuilding;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxInspectForm, gx_inspect_form, GTK_TYPE_BOX)

static void on_changed(GxInspectForm *self)
{
    if (!self->is_rebuilding)
        g_signal_emit(self, changed_signal, 0);
}

/* Lists the operation's kernels after `first`, which may be NULL. A NULL operation hides the
 * row. */
static void list_kernels(GxFieldRow *row, const GxOperation *operation, const char *first)
{
    gx_field_row_list_kernels(row, operation, first);
    gtk_widget_set_visible(GTK_WIDGET(row), operation != NULL);
}

static void list_partners(GxInspectForm *self, const GxOperation *operation)
{
    gboolean was_rebuilding = self->is_rebuilding;
    self->is_rebuilding = TRUE;
    self->partner = operation ? operation->name : NULL;
    list_kernels(self->beside, operation, C_("to compare with", "nothing"));
    self->is_rebuilding = was_rebuilding;
}

static void add_parameters(GxInspectForm *self, const GxOperation *operation)
{
    g_autofree const char **types = gx_operation_type_names(operation);
    gx_field_row_set_choices(self->type, types, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->type), types[1] != NULL);
    gx_field_row_set_text(self->variant, gx_operation_simplest_kernel(operation)->name);
    for (const GxParameter *parameter = operation->parameters; parameter->name; parameter++) {
        if (parameter->role == GX_ROLE_REPEAT)
            continue;
        GxFieldRow *row = gx_field_row_new_for_parameter(parameter);
        if (parameter->choices)
            gx_field_row_set_choices(row, parameter->choices, FALSE);
        g_signal_connect_swapped(row, "changed", G_CALLBACK(on_changed), self);
        gtk_box_append(self->parameters, GTK_WIDGET(row));
    }
}

static void rebuild(GxInspectForm *self)
{
    guint index = gtk_drop_down_get_selected(self->subject);
    self->shown = index < self->operations->len ? self->operations->pdata[index] : NULL;
    self->is_rebuilding = TRUE;
    gx_box_clear(self->parameters);
    list_kernels(self->variant, self->shown, NULL);
    list_partners(self, self->shown);
    gtk_widget_set_visible(GTK_WIDGET(self->type), FALSE);
    if (self->shown)
        add_parameters(self, self->shown);
    for (GxFieldRow **row =
             (GxFieldRow *[]){self->size, self->block, self->grid, self->registers, NULL};
         *row; row++)
        gx_field_row_set_text(*row, NULL);
    self->is_rebuilding = FALSE;
    on_changed(self);
}

static gboolean is_sweep(const char *text)
{
    g_auto(GStrv) parts = gx_strv_split(text);
    return g_strv_length(parts) > 1 || strstr(text, "..");
}

void gx_inspect_form_set_job(GxInspectForm *self, const GxJob *job)
{
    guint index = self->operations->len;
    g_auto(GStrv) names = gx_strv_split(job ? job->operation : "");
    if (job && !g_ptr_array_find(self->operations, gx_operation_find(names[0], NULL), &index))
        return;
    gtk_drop_down_set_selected(self->subject, index);
    g_autoptr(GPtrArray) rows = gx_field_rows_in(self);
    for (guint i = 0; job && i < rows->len; i++) {
        GxFieldRow *row = rows->pdata[i];
        if (row == self->variant || row == self->beside || row == self->registers)
            continue;
        const char *field = gx_field_row_get_field(row), *text = gx_job_get(job, field);
        gx_field_row_set_text(
            row, text && (g_str_equal(field, GX_FORMULA_FIELD) || !is_sweep(text)) ? text : NULL);
    }
}

void gx_inspect_form_choose_kernels(GxInspectForm *self, const char *variants, int registers)
{
    gx_field_row_set_text(self->registers, registers > 0 ? gx_text("%d", registers).text : NULL);
    const char *simplest =
        self->shown ? gx_operation_simplest_kernel(self->shown)->name : GX_NAIVE_VARIANT;
    g_auto(GStrv) names = gx_strv_split(variants ? variants : simplest);
    gx_field_row_set_text(self->variant, names[0]);
    gx_field_row_set_text(self->beside, names[1]);
}

gboolean gx_inspect_form_wants_user_code(GxInspectForm *self)
{
    return !self->shown;
}

void gx_inspect_form_show_launch(GxInspectForm *self, const char *description)
{
    gx_label_show(self->launch, description);
    gtk_widget_set_visible(GTK_WIDGET(self->size), !description);
    gtk_widget_set_visible(GTK_WIDGET(self->block), !description);
    gtk_widget_set_visible(GTK_WIDGET(self->grid), !description);
    if (description && self->partner)
        list_partners(self, NULL);
}

GxJob *gx_inspect_form_new_job(GxInspectForm *self, const GxJob *user_job)
{
    GxJob *job = user_job ? gx_job_copy(user_job) : gx_job_new();
    if (!user_job)
        gx_job_set(job, "operation", self->shown->name);
    const GxOperation *operation = gx_operation_find(job->operation, NULL);
    if (g_strcmp0(self->partner, operation ? operation->name : NULL) != 0)
        list_partners(self, operation);

    g_autoptr(GPtrArray) rows = gx_field_rows_in(self);
    GX_FOR_PTRS (GxFieldRow, row, rows) {
        g_autofree char *text = gx_field_row_dup_text(row);
        if (text && gtk_widget_get_visible(GTK_WIDGET(row)) && row != self->beside &&
            row != self->registers)
            gx_job_set(job, gx_field_row_get_field(row), text);
    }
    g_autofree char *first = g_strdup(!user_job   ? job->variant
                                      : job->file ? ""
                                                  : GX_NAIVE_VARIANT),
                    *second = gx_field_row_dup_text(self->beside);
    gboolean has_second = operation && second && gx_operation_variant(operation, second) &&
                          !g_str_equal(first, second);
    gx_job_set(job, "variant",
               has_second ? gx_text("%s%s%s", first, *first ? "," : "", second).text : first);
    return job;
}

gint64 gx_inspect_form_get_registers(GxInspectForm *self)
{
    g_autofree char *text = gx_field_row_dup_text(self->registers);
    gint64 count = 0;
    gboolean is_valid =
        !text || g_ascii_string_to_signed(text, 10, 1, GX_MAX_REGISTERS, &count, NULL);
    GxPlanNote note = {GX_NOTE_REFUSAL, "registers", _("Give a number from 1 to 255.")};
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    if (!is_valid)
        g_ptr_array_add(notes, &note);
    gx_field_row_show_notes(self->registers, &(GxPlan){.notes = notes});
    return is_valid ? count : 0;
}

void gx_inspect_form_show_plan(GxInspectForm *self, const GxPlan *plan, const GxPoint *point)
{
    g_autoptr(GPtrArray) rows = gx_field_rows_in(self);
    for (guint i = 0; i < rows->len; i++)
        if (rows->pdata[i] != self->registers)
            gx_field_row_show_notes(rows->pdata[i], plan);
    if (!point)
        return;
    GxText size = {0};
    for (guint i = 0; !point->operation->thread_mapping_unknown && i < point->size.rank; i++)
        size = gx_text("%s%s%" G_GUINT64_FORMAT, size.text, i > 0 ? "x" : "", point->size.n[i]);
    g_object_set(self->size, "placeholder", size.text, NULL);
    g_object_set(self->block, "placeholder", gx_format_typed_shape(&point->block).text, NULL);
    g_object_set(self->grid, "placeholder", gx_format_typed_shape(&point->grid).text, NULL);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(GX_INSPECT_FORM(object)->operations);
    G_OBJECT_CLASS(gx_inspect_form_parent_class)->finalize(object);
}

static void gx_inspect_form_class_init(GxInspectFormClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
    g_type_ensure(GX_TYPE_FIELD_ROW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "inspect/inspect-form.ui");
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, subject);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, variant);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, beside);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, size);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, block);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, grid);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, type);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, registers);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, parameters);
    gtk_widget_class_bind_template_child(widget_class, GxInspectForm, launch);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
}

static void gx_inspect_form_init(GxInspectForm *self)
{
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    self->operations = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    for (const GxOperation *const *each = gx_operations; *each; each++) {
        if (!gx_operation_simplest_kernel(*each))
            continue;
        g_ptr_array_add(self->operations, (gpointer)*each);
        gtk_string_list_append(titles, _((*each)->title));
    }
    gtk_string_list_append(titles, _("Your code on the Kernel page"));
    gtk_drop_down_set_model(self->subject, G_LIST_MODEL(titles));
    rebuild(self);
    g_signal_connect_swapped(self->subject, "notify::selected", G_CALLBACK(rebuild), self);
}
