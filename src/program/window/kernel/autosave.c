#include "program/window/kernel/autosave.h"

#include "common/util/error.h"
#include "common/util/file.h"
#include "program/files/state-path.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#define FORMAT 1
#define MAX_DRAFTS 32

struct GxAutosave {
    char *path;
    int lock;
    GThreadPool *writer;
    const char *error_text;
};

static void write_text(gpointer data, gpointer file)
{
    GxAutosave *self = file;
    g_autofree char *text = data;
    g_autoptr(GError) error = NULL;
    gx_file_write(self->path, text, strlen(text), &error);
    g_atomic_pointer_set(&self->error_text, error ? g_intern_string(error->message) : NULL);
}

static JsonObject *read_draft(const char *path)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    JsonNode *root =
        json_parser_load_from_file(parser, path, NULL) ? json_parser_get_root(parser) : NULL;
    return root && JSON_NODE_HOLDS_OBJECT(root) &&
                   gx_json_int(json_node_get_object(root), "format", 0) == FORMAT
               ? json_node_dup_object(root)
               : NULL;
}

/* Returns NULL unless the draft can be locked and read. One that cannot be read, such as a later
 * version's, is left untouched. */
static GxAutosave *claim(const char *folder, int number, gboolean wants_unsaved,
                         JsonObject **restored)
{
    g_autofree char *path = g_strdup_printf("%s/draft-%d.json", folder, number),
                    *lock_path = g_strdup_printf("%s/draft-%d.lock", folder, number);
    gboolean exists = g_file_test(path, G_FILE_TEST_EXISTS);
    int lock = exists || !wants_unsaved ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (lock < 0)
        return NULL;
    gboolean is_ours = flock(lock, LOCK_EX | LOCK_NB) == 0;
    g_autoptr(JsonObject) draft = is_ours && exists ? read_draft(path) : NULL;
    if (!is_ours || (exists && !draft) || (wants_unsaved && !gx_json_flag(draft, "is_modified"))) {
        close(lock);
        return NULL;
    }
    *restored = g_steal_pointer(&draft);
    GxAutosave *self = g_new(GxAutosave, 1);
    *self = (GxAutosave){g_steal_pointer(&path), lock,
                         g_thread_pool_new(write_text, self, 1, FALSE, NULL)};
    return self;
}

GxAutosave *gx_autosave_open(JsonObject **restored, GError **error)
{
    g_autofree char *folder = gx_state_path(NULL);
    GxAutosave *self = NULL;
    g_mkdir_with_parents(folder, 0700);
    for (int i = 0; !self && i < 2 * MAX_DRAFTS; i++)
        self = claim(folder, i % MAX_DRAFTS + 1, i < MAX_DRAFTS, restored);
    if (self)
        return self;
    const char *cause = g_strerror(errno);
    g_autofree char *shown = g_filename_display_name(folder);
    return gx_refuse_null(error, _("No draft can be kept in “%s”: %s."), shown, cause);
}

void gx_autosave_write(GxAutosave *self, JsonObject *object)
{
    json_object_set_int_member(object, "format", FORMAT);
    g_thread_pool_push(self->writer, gx_json_print(object, TRUE), NULL);
}

const char *gx_autosave_get_error(GxAutosave *self)
{
    return g_atomic_pointer_get(&self->error_text);
}

void gx_autosave_close(GxAutosave *self)
{
    g_thread_pool_free(self->writer, FALSE, TRUE);
    close(self->lock);
    g_free(self->path);
    g_free(self);
}
