#include "runner/exec/process/program-folder.h"

#include "common/exec/exec-paths.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "runner/exec/build/temp-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Every file that arrives gets this time, so a file with any other has been written. */
#define ARRIVAL_TIME 1

/* Returns where the client's absolute `path` is on this machine. */
static char *locate(const GxProgramFolder *self, const char *path)
{
    g_autofree char *tidy = g_canonicalize_filename(path, "/");
    return self->is_copy ? g_build_filename(self->temporary, tidy, NULL) : g_strdup(path);
}

/* Takes ownership of `paths`. */
static void add_located(const GxProgramFolder *self, GStrvBuilder *list, GStrv paths)
{
    for (char **path = paths; *path; path++) {
        g_autofree char *located = locate(self, *path);
        g_strv_builder_add(list, located);
    }
    g_strfreev(paths);
}

/* `blob` is NULL for a folder. */
static gboolean store(const char *path, GBytes *blob, GError **error)
{
    g_autofree char *folder = blob ? g_path_get_dirname(path) : g_strdup(path);
    const struct timespec times[] = {{ARRIVAL_TIME}, {ARRIVAL_TIME}};
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return gx_fail(error, GX_ERROR_FAILED, _("The folder “%s” cannot be made: %s."), folder,
                       g_strerror(errno));
    if (!blob)
        return TRUE;
    gsize length = 0;
    const char *data = g_bytes_get_data(blob, &length);
    if (!g_file_set_contents_full(path, data ? data : "", (gssize)length, G_FILE_SET_CONTENTS_NONE,
                                  0600, error))
        return FALSE;
    utimensat(AT_FDCWD, path, times, 0);
    return TRUE;
}

static gboolean store_files(const GxProgramFolder *self, const GxMessage *request, GError **error)
{
    for (guint i = 0; i < gx_json_length(request->body, "files"); i++) {
        JsonObject *entry = gx_json_object_at(request->body, "files", i);
        g_autofree char *path = g_uri_unescape_string(gx_json_string(entry, "path", NULL), NULL);
        gint64 blob = gx_json_int(entry, "blob", -1);
        if (!path || blob >= request->blobs->len)
            return gx_json_refuse(error, "files");
        g_autofree char *located = locate(self, path);
        if (!store(located, blob >= 0 ? request->blobs->pdata[blob] : NULL, error))
            return FALSE;
    }
    return store(self->path, NULL, error);
}

/* An absolute path is changed to the copy's, if it is a file that has arrived or is in the working
 * folder. */
static char *locate_argument(const GxProgramFolder *self, const char *argument)
{
    const char *equals = strchr(argument, '='),
               *path = *argument != '/' && equals ? equals + 1 : argument;
    g_autofree char *located = self->is_copy && *path == '/' ? locate(self, path) : NULL,
                    *below = g_strconcat(self->path, "/", NULL);
    if (located &&
        (g_file_test(located, G_FILE_TEST_IS_REGULAR) || g_str_has_prefix(located, below)))
        return g_strdup_printf("%.*s%s", (int)(path - argument), argument, located);
    return g_strdup(argument);
}

static void list_paths(GxProgramFolder *self, const GxExecJob *job)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new(), readable = g_strv_builder_new(),
                            sources = g_strv_builder_new();
    g_autofree char *name = gx_exec_job_program_name(job), *command = g_strconcat("./", name, NULL);
    g_strv_builder_add(arguments, command);
    for (char **argument = job->arguments; *argument; argument++) {
        g_autofree char *located = locate_argument(self, *argument);
        g_strv_builder_add(arguments, located);
    }
    self->arguments = g_strv_builder_end(arguments);

    g_auto(GStrv) named =
        gx_exec_paths_in_arguments((const char *const *)self->arguments + 1, self->path);
    g_strv_builder_addv(readable, (const char **)named);
    add_located(self, readable, gx_exec_paths_folders(job, TRUE));
    add_located(self, sources, gx_exec_paths_sources(job));
    self->readable = g_strv_builder_end(readable);
    self->sources = g_strv_builder_end(sources);
}

GxProgramFolder *gx_program_folder_new(const GxExecSession *session, GError **error)
{
    const GxMessage *request = session->request->message;
    const char *folder = session->job->folder;
    g_autoptr(GxProgramFolder) self = g_new0(GxProgramFolder, 1);
    self->is_copy = json_object_has_member(request->body, "files");
    if (self->is_copy || !folder) {
        self->temporary = gx_temp_folder_new(NULL, error);
        if (!self->temporary)
            return NULL;
    }
    self->path = folder ? locate(self, folder) : g_build_filename(self->temporary, "empty", NULL);
    if (self->temporary && !store_files(self, request, error))
        return NULL;
    list_paths(self, session->job);
    return g_steal_pointer(&self);
}

char *gx_program_folder_restore_paths(const GxProgramFolder *self, const char *text)
{
    GString *restored = g_string_new(text);
    if (self->is_copy)
        g_string_replace(restored, self->temporary, "", 0);
    return g_string_free(restored, FALSE);
}

typedef struct {
    GxExecSession *session;
    gint64 bytes_left, files_left;
} Return;

static void send_file(Return *self, const char *path, const char *name)
{
    g_autoptr(GBytes) bytes =
        self->files_left > 0 ? gx_file_read(path, self->bytes_left, NULL) : NULL;
    if (!bytes) {
        gx_exec_session_remark(self->session, NULL, 0,
                               _("“%s” was not brought back. At most %s files and %s come back "
                                 "from another machine."),
                               name, gx_format_count(GX_EXEC_MAX_FILES).text,
                               gx_format_bytes(GX_EXEC_MAX_FILE_BYTES).text);
        return;
    }
    self->files_left--;
    self->bytes_left -= (gint64)g_bytes_get_size(bytes);
    g_autoptr(GxMessage) reply = gx_message_new("file");
    g_autofree char *escaped = gx_exec_escape(name);
    gx_json_set_string(reply->body, "path", escaped);
    g_ptr_array_add(reply->blobs, g_steal_pointer(&bytes));
    gx_exec_session_reply(self->session, reply);
}

/* Links are not followed: the program could make one that leads to a file that it may not read. */
static void send_folder(Return *self, const char *folder, const char *prefix)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL),
                        *name = g_build_filename(prefix, entry, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            send_folder(self, path, name);
        else if (S_ISREG(status.st_mode) && status.st_mtime != ARRIVAL_TIME)
            send_file(self, path, name);
    }
}

void gx_program_folder_send_back(const GxProgramFolder *self, GxExecSession *session)
{
    Return state = {
        .session = session, .bytes_left = GX_EXEC_MAX_FILE_BYTES, .files_left = GX_EXEC_MAX_FILES};
    if (self->is_copy && session->job->folder)
        send_folder(&state, self->path, "");
}

void gx_program_folder_free(GxProgramFolder *self)
{
    g_clear_pointer(&self->temporary, gx_temp_folder_free);
    g_free(self->path);
    g_strfreev(self->arguments);
    g_strfreev(self->readable);
    g_strfreev(self->sources);
    g_free(self);
}
