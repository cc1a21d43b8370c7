#include "program/window/kernel/document.h"

#include "common/user-code/user-code.h"
#include "common/util/file.h"
#include "program/files/cuda-file.h"
#include "program/window/widgets/code-view.h"

GxDocument *gx_document_new(GtkTextBuffer *buffer, void (*changed)(gpointer data), gpointer data)
{
    return g_memdup2(
        &(GxDocument){g_object_ref(buffer), .name = g_strdup(""),
                      .headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      .paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      .changed = changed, .data = data},
        sizeof(GxDocument));
}

static void forget_file(GxDocument *self)
{
    if (self->monitor)
        g_signal_handlers_disconnect_by_data(self->monitor, self);
    g_clear_object(&self->monitor);
    g_clear_pointer(&self->path, g_free);
    g_clear_pointer(&self->name, g_free);
    g_clear_pointer(&self->stored, g_free);
    self->has_conflict = FALSE;
}

void gx_document_free(GxDocument *self)
{
    forget_file(self);
    g_object_unref(self->buffer);
    g_hash_table_unref(self->headers);
    g_hash_table_unref(self->paths);
    g_free(self);
}

void gx_document_reload(GxDocument *self)
{
    int offset = 0;
    GtkTextIter start, end;
    g_object_get(self->buffer, "cursor-position", &offset, NULL);
    gtk_text_buffer_get_bounds(self->buffer, &start, &end);
    gtk_text_buffer_begin_user_action(self->buffer);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    gtk_text_buffer_insert(self->buffer, &start, self->stored, -1);
    gtk_text_buffer_end_user_action(self->buffer);
    gtk_text_buffer_get_iter_at_offset(self->buffer, &start, offset);
    gtk_text_buffer_place_cursor(self->buffer, &start);
    gtk_text_buffer_set_modified(self->buffer, FALSE);
    self->has_conflict = FALSE;
    self->changed(self->data);
}

/* Reads the file again. Returns whether the buffer's text was replaced. If the file is gone, the
 * buffer is the only copy, and is marked as modified. */
static gboolean check_file(GxDocument *self)
{
    g_autofree char *text = gx_cuda_file_read(self->path, &self->encoding, NULL);
    if (!text)
        gtk_text_buffer_set_modified(self->buffer, TRUE);
    if (!text || g_strcmp0(text, self->stored) == 0)
        return FALSE;

    g_autofree char *shown = gx_buffer_dup_text(self->buffer);
    gboolean has_edits = g_strcmp0(shown, self->stored) != 0 && !g_str_equal(shown, text);
    g_free(self->stored);
    self->stored = g_steal_pointer(&text);
    self->has_conflict = has_edits;
    if (has_edits)
        self->changed(self->data);
    else
        gx_document_reload(self);
    return !has_edits;
}

static void on_file_event(GxDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
    if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT || event == G_FILE_MONITOR_EVENT_DELETED)
        check_file(self);
}

static void watch_file(GxDocument *self, const char *path, const char *text)
{
    char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *real = realpath(whole, NULL);
    g_autoptr(GFile) file = g_file_new_for_path(real ? real : whole);
    forget_file(self);
    self->path = whole;
    self->name = g_filename_display_basename(whole);
    self->stored = g_strdup(text);
    self->monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
    if (self->monitor)
        g_signal_connect_swapped(self->monitor, "changed", G_CALLBACK(on_file_event), self);
}

static void replace_text(GxDocument *self, const char *text, gboolean is_allowed)
{
    GtkTextIter start;
    self->is_allowed = is_allowed;
    self->is_formula = gx_file_has_extension(self->name, GX_FORMULA_EXTENSION);
    gtk_text_buffer_begin_irreversible_action(self->buffer);
    gtk_text_buffer_set_text(self->buffer, text, -1);
    gtk_text_buffer_end_irreversible_action(self->buffer);
    gtk_text_buffer_get_start_iter(self->buffer, &start);
    gtk_text_buffer_place_cursor(self->buffer, &start);
    gtk_text_buffer_set_modified(self->buffer, FALSE);
    self->changed(self->data);
}

void gx_document_set_text(GxDocument *self, const char *name, const char *text)
{
    forget_file(self);
    self->name = g_strdup(name);
    self->encoding = (GxEncoding){0};
    g_hash_table_remove_all(self->headers);
    g_hash_table_remove_all(self->paths);
    replace_text(self, text, TRUE);
}

void gx_document_set_from_job(GxDocument *self, const GxJob *job)
{
    const char *text = job->file ? g_hash_table_lookup(job->code, job->file) : gx_formula_body(job);
    forget_file(self);
    self->name = job->file ? g_path_get_basename(job->file) : g_strdup("my" GX_FORMULA_EXTENSION);
    self->encoding = (GxEncoding){0};
    g_hash_table_remove_all(self->headers);
    g_hash_table_remove_all(self->paths);
    gx_job_copy_table(self->headers, job->code);
    gx_job_copy_table(self->paths, job->paths);
    if (job->file)
        g_hash_table_remove(self->headers, job->file);
    replace_text(self, text ? text : "", FALSE);
}

gboolean gx_document_open(GxDocument *self, const char *path, GError **error)
{
    GxEncoding encoding = {0};
    g_autofree char *text = gx_cuda_file_read(path, &encoding, error);
    if (!text)
        return FALSE;
    self->encoding = encoding;
    g_hash_table_remove_all(self->headers);
    g_hash_table_remove_all(self->paths);
    watch_file(self, path, text);
    replace_text(self, text, FALSE);
    return TRUE;
}

gboolean gx_document_save(GxDocument *self, const char *path, GError **error)
{
    g_autofree char *text = gx_buffer_dup_text(self->buffer);
    g_autoptr(GBytes) bytes = gx_encoding_encode(text, &self->encoding);
    if (!gx_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
        return FALSE;
    watch_file(self, path, text);
    gtk_text_buffer_set_modified(self->buffer, FALSE);
    self->changed(self->data);
    return TRUE;
}

void gx_document_attach(const GxDocument *self, GxJob *job)
{
    g_autofree char *text = gx_buffer_dup_text(self->buffer);
    if (self->is_formula) {
        gx_job_set(job, GX_FORMULA_FIELD, text);
        return;
    }
    gx_cuda_file_attach(job, self->path ? self->path : self->name, text);
    g_autofree const char **names = gx_job_keys(self->headers);
    for (const char **name = names; *name; name++) {
        if (g_hash_table_contains(job->code, *name))
            continue;
        const char *path = g_hash_table_lookup(self->paths, *name);
        g_hash_table_insert(job->code, g_strdup(*name),
                            g_strdup(g_hash_table_lookup(self->headers, *name)));
        if (path)
            g_hash_table_insert(job->paths, g_strdup(*name), g_strdup(path));
    }
}

void gx_document_to_json(const GxDocument *self, JsonObject *object)
{
    g_autofree char *text = gx_buffer_dup_text(self->buffer),
                    *uri = self->path ? g_filename_to_uri(self->path, NULL, NULL) : NULL;
    gx_json_set_string(object, "name", self->name);
    gx_json_set_string(object, "uri", uri);
    gx_json_set_string(object, "text", text);
    gx_json_set_string(object, "stored", self->stored);
    gx_job_write_table(self->headers, gx_json_add_object(object, "headers"));
    gx_job_write_table(self->paths, gx_json_add_object(object, "paths"));
    json_object_set_boolean_member(object, "is_formula", self->is_formula);
    json_object_set_boolean_member(object, "is_allowed", self->is_allowed);
    json_object_set_boolean_member(object, "is_modified",
                                   gtk_text_buffer_get_modified(self->buffer));
}

/* The user allowed the text as it was then. If the file has changed since, they must allow it
 * again. */
void gx_document_from_json(GxDocument *self, JsonObject *object)
{
    g_autofree char *path = g_filename_from_uri(gx_json_string(object, "uri", ""), NULL, NULL);
    gx_document_set_text(self, gx_json_string(object, "name", "kernel.cu"),
                         gx_json_string(object, "text", ""));
    gtk_text_buffer_set_modified(self->buffer, gx_json_flag(object, "is_modified"));
    gx_job_read_table(self->headers, gx_json_object(object, "headers"), NULL);
    gx_job_read_table(self->paths, gx_json_object(object, "paths"), NULL);
    if (path)
        watch_file(self, path, gx_json_string(object, "stored", ""));
    self->is_formula = gx_json_flag(object, "is_formula");
    self->is_allowed =
        !(path && (check_file(self) || self->has_conflict)) && gx_json_flag(object, "is_allowed");
    self->changed(self->data);
}
