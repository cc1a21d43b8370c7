#include "program/window/exec/program-form.h"

#include "program/files/program-sources.h"
#include "program/files/state-path.h"
#include "program/window/widgets/field-row.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxProgramForm {
    GtkBox parent;
    GxFieldRow *arguments, *sources, *include, *define, *gpus;
    GtkCheckButton *inspects;
    GtkLabel *folder_label;

    char *path;   /* or NULL */
    char *folder; /* the working folder */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxProgramForm, gx_program_form, GTK_TYPE_BOX)

void gx_program_form_write(GxProgramForm *self, JsonObject *object)
{
    g_autoptr(GPtrArray) rows = gx_field_rows_in(self);
    GX_FOR_PTRS (GxFieldRow, row, rows) {
        g_autofree char *text = gx_field_row_dup_text(row);
        gx_json_set_string(object, gx_field_row_get_field(row), text);
    }
    json_object_set_boolean_member(object, "no_inspect",
                                   !gtk_check_button_get_active(self->inspects));
}

void gx_program_form_read(GxProgramForm *self, JsonObject *object)
{
    g_autoptr(GPtrArray) rows = gx_field_rows_in(self);
    GX_FOR_PTRS (GxFieldRow, row, rows)
        gx_field_row_set_text(
            row, object ? gx_json_string(object, gx_field_row_get_field(row), NULL) : NULL);
    gtk_check_button_set_active(self->inspects, !object || !gx_json_flag(object, "no_inspect"));
}

void gx_program_form_set_file(GxProgramForm *self, const char *path)
{
    g_free(self->path);
    g_free(self->folder);
    self->path = g_strdup(path);
    self->folder = path ? g_path_get_dirname(path) : gx_state_path("working-folder");
    g_autofree char *shown = g_filename_display_name(self->folder);
    gtk_label_set_text(self->folder_label, shown);
}

void gx_program_form_set_emulated(GxProgramForm *self, gboolean is_emulated)
{
    gtk_widget_set_visible(GTK_WIDGET(self->gpus), is_emulated);
    gtk_widget_set_visible(GTK_WIDGET(self->inspects), is_emulated);
}

static void refuse(GxProgramForm *self, GxFieldRow *row, const char *reason)
{
    g_autofree char *text = g_utf8_make_valid(reason, -1);
    GxPlanNote note = {GX_NOTE_REFUSAL, (char *)gx_field_row_get_field(row), text};
    g_autoptr(GPtrArray) notes = gx_list_of_one(&note);
    gx_field_rows_show_notes(self, &(GxPlan){.notes = notes});
}

/* Returns the row's text in words, as a shell would split it; or NULL if the row is wrong. */
static GStrv split(GxProgramForm *self, GxFieldRow *row)
{
    g_autofree char *text = gx_field_row_dup_text(row);
    g_autoptr(GError) error = NULL;
    GStrv words = NULL;
    if (!text || g_shell_parse_argv(text, NULL, &words, &error) ||
        error->code == G_SHELL_ERROR_EMPTY_STRING)
        return words ? words : g_new0(char *, 1);
    refuse(self, row, _("A quotation mark is not closed, or the text ends with a backslash."));
    return NULL;
}

static GStrv list_header_folders(GxProgramForm *self)
{
    g_autofree char *text = gx_field_row_dup_text(self->include);
    g_auto(GStrv) names = g_strsplit(text ? text : "", ":", -1);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_canonicalize_filename(g_strstrip(*name), self->folder);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            refuse(self, self->include, gx_text(_("There is no folder “%s”."), *name).text);
            return NULL;
        }
        if (**name != '\0')
            g_strv_builder_add(folders, path);
    }
    return g_strv_builder_end(folders);
}

static gboolean add_sources(GxProgramForm *self, GxExecJob *job, const char *name, const char *text,
                            GError **error)
{
    g_auto(GStrv) folders = list_header_folders(self),
                  macros = folders ? split(self, self->define) : NULL,
                  others = macros ? split(self, self->sources) : NULL;
    if (!others ||
        !gx_program_sources_add(job, self->path ? self->path : name, text,
                                (const char *const *)folders, (const char *const *)macros, error))
        return FALSE;
    for (char **other = others; *other; other++) {
        g_autofree char *path = g_canonicalize_filename(*other, self->folder);
        g_autoptr(GError) failure = NULL;
        if (!gx_program_sources_add(job, path, NULL, (const char *const *)folders,
                                    (const char *const *)macros, &failure)) {
            refuse(self, self->sources, failure->message);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_gpus(GxProgramForm *self, GxExecJob *job)
{
    g_autofree char *text = gx_field_row_dup_text(self->gpus);
    if (!text || !gtk_widget_get_visible(GTK_WIDGET(self->gpus)) ||
        g_ascii_string_to_signed(text, 10, 1, GX_EXEC_MAX_GPUS, &job->gpus, NULL))
        return TRUE;
    refuse(self, self->gpus, gx_text(_("Give a number from 1 to %d."), GX_EXEC_MAX_GPUS).text);
    return FALSE;
}

/* If it cannot be made, whoever uses it says so. */
static void make_own_folder(GxProgramForm *self)
{
    if (!self->path)
        g_mkdir_with_parents(self->folder, 0700);
}

GxExecJob *gx_program_form_new_job(GxProgramForm *self, const char *name, const char *text,
                                   GError **error)
{
    gx_field_rows_show_notes(self, NULL);
    make_own_folder(self);
    g_autoptr(GxExecJob) job = gx_exec_job_new();
    job->folder = g_strdup(self->folder);
    job->no_inspect = gtk_widget_get_visible(GTK_WIDGET(self->inspects)) &&
                      !gtk_check_button_get_active(self->inspects);
    job->arguments = split(self, self->arguments);
    return job->arguments && read_gpus(self, job) && add_sources(self, job, name, text, error)
               ? g_steal_pointer(&job)
               : NULL;
}

static void on_open_folder(GxProgramForm *self)
{
    make_own_folder(self);
    gx_file_show_folder(GTK_WIDGET(self), self->folder);
}

static void on_changed(GxProgramForm *self)
{
    gx_field_rows_show_notes(self, NULL);
    g_signal_emit(self, changed_signal, 0);
}

static void finalize(GObject *object)
{
    g_free(GX_PROGRAM_FORM(object)->path);
    g_free(GX_PROGRAM_FORM(object)->folder);
    G_OBJECT_CLASS(gx_program_form_parent_class)->finalize(object);
}

static void gx_program_form_class_init(GxProgramFormClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
    g_type_ensure(GX_TYPE_FIELD_ROW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "exec/program-form.ui");
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, arguments);
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, sources);
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, include);
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, define);
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, gpus);
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, inspects);
    gtk_widget_class_bind_template_child(widget_class, GxProgramForm, folder_label);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_open_folder);
}

static void gx_program_form_init(GxProgramForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gx_field_rows_connect(self, G_CALLBACK(on_changed));
    gx_program_form_set_file(self, NULL);
}
