#include "program/window/session-store.h"

#include "common/util/file.h"
#include "program/files/state-path.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#define STATE_FILE "window.json"
#define MAX_STATE_BYTES ((gsize)1 << 20)

struct GxSessionStore {
    GThreadPool *writer;
    GCancellable *reading;
    GxSessionLoadedFunc loaded;
    gpointer data;
};

typedef struct {
    JsonObject *state;
    GHashTable *experiments;
} Snapshot;

static void free_experiment(gpointer experiment)
{
    if (experiment)
        gx_experiment_free(experiment);
}

GHashTable *gx_session_store_new_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_experiment);
}

static void set_aside(const char *path)
{
    g_autofree char *aside = g_strconcat(path, ".unread", NULL);
    (void)g_rename(path, aside);
}

static void write_snapshot(gpointer data, gpointer unused)
{
    g_autofree Snapshot *snapshot = data;
    g_autoptr(JsonObject) state = snapshot->state;
    g_autoptr(GHashTable) experiments = snapshot->experiments;
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = gx_state_path(NULL), *path = gx_state_path(STATE_FILE),
                    *text = gx_json_print(state, TRUE);
    g_mkdir_with_parents(folder, 0700);
    gx_file_write(path, text, strlen(text), &error);
    g_autofree const char **names = gx_job_keys(experiments);
    for (const char **name = names; *name && !error; name++) {
        const GxExperiment *experiment = g_hash_table_lookup(experiments, *name);
        g_autofree char *file = gx_state_path(*name);
        if (experiment)
            gx_experiment_save(experiment, file, GX_SAVE_AS_STATE, &error);
    }
    if (error)
        g_printerr("gpu-explorer: %s\n", error->message);
}

static void load_in_thread(GTask *task, gpointer source, gpointer name, GCancellable *cancellable)
{
    g_autofree char *path = gx_state_path(name);
    GError *error = NULL;
    GxExperiment *experiment =
        g_file_test(path, G_FILE_TEST_EXISTS) ? gx_experiment_load(path, &error) : NULL;
    if (error) {
        set_aside(path);
        g_task_return_error(task, error);
    } else {
        g_task_return_pointer(task, experiment, free_experiment);
    }
}

static void on_loaded(GObject *source, GAsyncResult *result, gpointer data)
{
    GxSessionStore *self = data;
    g_autoptr(GError) error = NULL;
    GxExperiment *experiment = g_task_propagate_pointer(G_TASK(result), &error);
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        self->loaded(g_task_get_task_data(G_TASK(result)), experiment, error, self->data);
}

void gx_session_store_load(GxSessionStore *self, const char *name)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->reading, on_loaded, self);
    g_task_set_task_data(task, (gpointer)name, NULL);
    g_task_run_in_thread(task, load_in_thread);
}

static JsonObject *read_state(void)
{
    g_autofree char *path = gx_state_path(STATE_FILE);
    g_autoptr(GBytes) file = gx_file_read(path, MAX_STATE_BYTES, NULL);
    g_autoptr(JsonObject) state =
        file ? gx_json_parse(g_bytes_get_data(file, NULL), g_bytes_get_size(file), NULL) : NULL;
    if (state && gx_json_check_format(state, NULL))
        return g_steal_pointer(&state);
    set_aside(path);
    return json_object_new();
}

GxSessionStore *gx_session_store_open(JsonObject **state, GxSessionLoadedFunc loaded, gpointer data)
{
    GxSessionStore self = {g_thread_pool_new(write_snapshot, NULL, 1, FALSE, NULL),
                           g_cancellable_new(), loaded, data};
    *state = read_state();
    return g_memdup2(&self, sizeof self);
}

void gx_session_store_save(GxSessionStore *self, JsonObject *state, GHashTable *experiments)
{
    Snapshot snapshot = {state, experiments};
    g_thread_pool_push(self->writer, g_memdup2(&snapshot, sizeof snapshot), NULL);
}

void gx_session_store_close(GxSessionStore *self)
{
    g_cancellable_cancel(self->reading);
    g_object_unref(self->reading);
    g_thread_pool_free(self->writer, FALSE, TRUE);
    g_free(self);
}
