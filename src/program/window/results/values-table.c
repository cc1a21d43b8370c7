#include "program/window/results/values-table.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

#define ROWS 6
#define COLUMNS 6

struct _GxValuesTable {
    GtkBox parent;
    GtkDropDown *array;
    GtkBox *indices;
    GtkGrid *grid;
    GtkSpinButton *spins[GX_MAX_RANK];

    GxPoint point;
    guint arrays[GX_MAX_ARRAYS]; /* the array's index for each item of the drop-down */
    gboolean updating;
};

static guint moved_signal;

G_DEFINE_FINAL_TYPE(GxValuesTable, gx_values_table, GTK_TYPE_BOX)

/* Types with more digits get fewer columns. */
static guint columns_for(GxType type)
{
    return gx_type_is_integer(type)
               ? 2 * COLUMNS
               : (guint)(COLUMNS * sizeof(float) / gx_types[type].size + (gx_types[type].size > 8));
}

/* Returns the axis that runs across the table. An image's channel is chosen like a layer of a 3-D
 * array. */
static guint across_axis(const GxValuesTable *self, guint array, guint rank)
{
    return self->point.operation->arrays[array].has_channels ? 1 : rank - 1;
}

GxArraySlice gx_values_table_get_slice(GxValuesTable *self)
{
    guint array = self->arrays[gtk_drop_down_get_selected(self->array)];
    guint rank = gx_point_array_shape(&self->point, array).rank,
          across = across_axis(self, array, rank);
    guint64 columns = columns_for(gx_point_array_type(&self->point, array));
    GxArraySlice slice = {array, .count.rank = rank};
    for (guint axis = 0; axis < rank; axis++) {
        slice.first[axis] = (guint64)gtk_spin_button_get_value(self->spins[axis]);
        slice.count.n[axis] = rank == 1            ? ROWS * columns
                              : axis == across     ? columns
                              : axis + 1 == across ? ROWS
                                                   : 1;
    }
    return slice;
}

static void set_cell(GxValuesTable *self, guint row, guint column, const char *text)
{
    GtkWidget *label = gtk_grid_get_child_at(self->grid, (int)column, (int)row);
    gtk_label_set_text(GTK_LABEL(label), text);
    gtk_widget_set_visible(label, *text != '\0' || column == 0);
}

void gx_values_table_show(GxValuesTable *self, const GxArraySlice *slice, const GxArray *values)
{
    guint rank = slice->count.rank, across = across_axis(self, slice->array, rank);
    guint64 count = (guint64)gx_shape_volume(&slice->count);
    guint64 columns = MIN(slice->count.n[across], columns_for(values->type));
    for (guint row = 0; row <= ROWS; row++) {
        for (guint column = 0; column <= 2 * COLUMNS; column++) {
            guint64 index = (MAX(row, 1) - 1) * columns + MAX(column, 1) - 1;
            GxText text = {""};
            if (column > columns || index >= count)
                text = gx_text("%s", "");
            else if (row > 0 && column > 0)
                text = gx_array_element_text(values, index);
            else if (row > 0)
                text = gx_format_count((double)(rank == 1 ? slice->first[0] + index
                                                          : slice->first[across - 1] + row - 1));
            else if (column > 0)
                text = rank == 1 ? gx_text("+%u", column - 1)
                                 : gx_format_count((double)(slice->first[across] + column - 1));
            set_cell(self, row, column, text.text);
        }
    }
}

static void emit_moved(GxValuesTable *self)
{
    if (!self->updating)
        g_signal_emit(self, moved_signal, 0);
}

static void fit_spins(GxValuesTable *self)
{
    guint row = gtk_drop_down_get_selected(self->array);
    if (row == GTK_INVALID_LIST_POSITION)
        return;
    GxShape shape = gx_point_array_shape(&self->point, self->arrays[row]);
    gboolean was_updating = self->updating;
    self->updating = TRUE;
    for (guint axis = 0; axis < GX_MAX_RANK; axis++) {
        gtk_widget_set_visible(GTK_WIDGET(self->spins[axis]), axis < shape.rank);
        gtk_spin_button_set_range(self->spins[axis], 0, (double)gx_shape_at(&shape, axis) - 1);
    }
    self->updating = was_updating;
    emit_moved(self);
}

void gx_values_table_set_up(GxValuesTable *self, const GxPoint *point, GxRegion region)
{
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    guint count = 0;
    self->point = *point;
    self->updating = TRUE;
    for (guint i = 0; point->operation->arrays[i].name; i++) {
        if (gx_point_array_shape(point, i).rank > 0) {
            gtk_string_list_append(names, point->operation->arrays[i].name);
            self->arrays[count++] = i;
        }
    }
    g_object_set(self->array, "model", names, "selected", count - 1, NULL);
    fit_spins(self);

    guint output = gx_operation_output(point->operation);
    guint across = across_axis(self, output, gx_point_array_shape(point, output).rank);
    for (guint axis = 0; axis < GX_MAX_RANK; axis++)
        gtk_spin_button_set_value(self->spins[axis], (double)(axis == across       ? region.column
                                                              : axis + 1 == across ? region.row
                                                                                   : 0));
    self->updating = FALSE;
}

static void gx_values_table_class_init(GxValuesTableClass *klass)
{
    moved_signal = gx_signal_new(klass, "moved");

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "results/values-table.ui");
    gtk_widget_class_bind_template_child(widget_class, GxValuesTable, array);
    gtk_widget_class_bind_template_child(widget_class, GxValuesTable, indices);
    gtk_widget_class_bind_template_child(widget_class, GxValuesTable, grid);
    gtk_widget_class_bind_template_callback(widget_class, fit_spins);
}

static void gx_values_table_init(GxValuesTable *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (guint axis = 0; axis < GX_MAX_RANK; axis++) {
        GtkWidget *spin = gtk_spin_button_new_with_range(0, 1, 1);
        gtk_widget_set_name(spin, gx_text("index-%u", axis).text);
        gtk_editable_set_width_chars(GTK_EDITABLE(spin), 6);
        gtk_accessible_update_property(GTK_ACCESSIBLE(spin), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       gx_text(_("First index along axis %u"), axis).text, -1);
        g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(emit_moved), self);
        gtk_box_append(self->indices, spin);
        self->spins[axis] = GTK_SPIN_BUTTON(spin);
    }
    for (int row = 0; row <= ROWS; row++)
        for (int column = 0; column <= 2 * COLUMNS; column++)
            gtk_grid_attach(
                self->grid,
                g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "hexpand", column > 0, "css-classes",
                             (const char *[]){"numeric", row && column ? NULL : "dim-label", NULL},
                             NULL),
                column, row, 1, 1);
}
