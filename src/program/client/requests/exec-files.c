#include "program/client/requests/exec-files.h"

#include "common/exec/exec-paths.h"
#include "common/util/file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
    const GxExecJob *job;
    GxMessage *request;
    JsonArray *entries;
    GHashTable *seen; /* paths */
    gint64 bytes_left;
    guint n_left_out;
    char *first_left_out;
} Sender;

/* Takes ownership of `text`. */
static void add_remark(GxExecReport *report, char *text)
{
    g_autofree char *raw = text;
    GxExecRemark remark = {.text = g_utf8_make_valid(raw, -1)};
    g_array_append_val(report->remarks, remark);
}

/* Takes ownership of `contents`, which is NULL for a folder. */
static void add_entry(Sender *self, const char *path, GBytes *contents)
{
    JsonObject *entry = gx_json_append_object(self->entries);
    g_autofree char *escaped = gx_exec_escape(path);
    gx_json_set_string(entry, "path", escaped);
    if (!contents)
        return;
    json_object_set_int_member(entry, "blob", self->request->blobs->len);
    g_ptr_array_add(self->request->blobs, contents);
    self->bytes_left -= (gint64)g_bytes_get_size(contents);
}

static void add_file(Sender *self, const char *path)
{
    if (!g_hash_table_add(self->seen, g_canonicalize_filename(path, NULL)))
        return;
    GBytes *contents = self->request->blobs->len < GX_EXEC_MAX_FILES
                           ? gx_file_read(path, self->bytes_left, NULL)
                           : NULL;
    if (contents)
        add_entry(self, path, contents);
    else if (self->n_left_out++ == 0)
        self->first_left_out = g_strdup(path);
}

/* Returns whether the name stands as a part of a path in an argument, or in a string of the code.
 */
static gboolean is_named(const GxExecJob *job, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1),
                    *pattern = g_strdup_printf("(^|[\"/=])%s($|[\"/])", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (char **argument = job->arguments; regex && argument && *argument; argument++)
        if (g_regex_match(regex, *argument, 0, NULL))
            return TRUE;
    GX_FOR_PTRS (const GxJob, source, job->sources) {
        g_autoptr(GList) texts = g_hash_table_get_values(source->code);
        for (GList *text = texts; regex && text; text = text->next)
            if (g_regex_match(regex, text->data, 0, NULL))
                return TRUE;
    }
    return FALSE;
}

/* A program may lie in a folder that holds much else, so at the top only the subfolders that it
 * names are taken. Without `with_files`, only they are made, for the program to write into. */
static void add_folder(Sender *self, const char *folder, gboolean is_top, gboolean with_files)
{
    g_autoptr(GPtrArray) subfolders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    add_entry(self, folder, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (*name == '.' || g_lstat(path, &status) != 0)
            continue;
        if (S_ISREG(status.st_mode) && with_files)
            add_file(self, path);
        else if (S_ISDIR(status.st_mode) && ((with_files && !is_top) || is_named(self->job, name)))
            g_ptr_array_add(subfolders, g_steal_pointer(&path));
    }
    GX_FOR_PTRS (const char, subfolder, subfolders)
        if (json_array_get_length(self->entries) < 2 * GX_EXEC_MAX_FILES)
            add_folder(self, subfolder, FALSE, with_files);
}

void gx_exec_files_attach(GxExecReport *report, GxMessage *request)
{
    const GxExecJob *job = report->job;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sender sender = {.job = job,
                     .request = request,
                     .entries = gx_json_add_array(request->body, "files"),
                     .seen = seen,
                     .bytes_left = GX_EXEC_MAX_FILE_BYTES};
    g_auto(GStrv) named =
                      gx_exec_paths_in_arguments((const char *const *)job->arguments, job->folder),
                  folders = gx_exec_paths_folders(job, FALSE);
    for (char **path = named; *path; path++)
        add_file(&sender, *path);
    for (char **folder = folders; *folder; folder++)
        add_folder(&sender, *folder, TRUE, TRUE);
    if (job->folder)
        add_folder(&sender, job->folder, TRUE, FALSE);

    if (sender.n_left_out > 0)
        add_remark(report,
                   g_strdup_printf(_("Some files were not sent to the other machine, such as “%s”. "
                                     "At most %s files and %s are sent, first those that the "
                                     "program’s arguments name."),
                                   sender.first_left_out, gx_format_count(GX_EXEC_MAX_FILES).text,
                                   gx_format_bytes(GX_EXEC_MAX_FILE_BYTES).text));
    g_free(sender.first_left_out);
}

static gboolean is_source(const GxExecJob *job, const char *path)
{
    g_auto(GStrv) sources = gx_exec_paths_sources(job);
    GStatBuf file, source;
    for (char **each = sources; *each && g_stat(path, &file) == 0; each++)
        if (g_stat(*each, &source) == 0 && source.st_dev == file.st_dev &&
            source.st_ino == file.st_ino)
            return TRUE;
    return FALSE;
}

/* Returns the path for a file that has come back, or NULL if it may not be written. */
static char *place_file(const GxExecJob *job, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    g_autofree char *path = g_strdup(job->folder);
    for (char **part = parts; *part; part++) {
        g_autofree char *parent = path;
        path = g_build_filename(parent, *part, NULL);
        if (**part == '\0' || g_str_equal(*part, "..") || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return NULL;
    }
    gboolean is_special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return is_special || is_source(job, path) ? NULL : g_steal_pointer(&path);
}

void gx_exec_files_store(GxExecReport *report, const GxMessage *reply)
{
    g_autofree char *name = g_uri_unescape_string(gx_json_string(reply->body, "path", NULL), NULL);
    if (!name || !report->job->folder || !gx_message_blob(reply))
        return;
    g_autofree char *path = place_file(report->job, name);
    if (!path) {
        add_remark(report, g_strdup_printf(_("“%s” was not brought back, because it would replace "
                                             "a source, or lie outside the working folder."),
                                           name));
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    gsize length = 0;
    const void *data = g_bytes_get_data(gx_message_blob(reply), &length);
    g_mkdir_with_parents(folder, 0777);
    if (!gx_file_write(path, data ? data : "", length, &error))
        add_remark(report, g_strdup(error->message));
}
