#include "program/window/session-store.h"

#include "common/util/file.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#define MAX_SETTINGS_BYTES ((gsize)1 << 20)
#define SETTINGS "window.json"

static const char *const names[GX_N_LAST] = {"experiment" GX_EXPERIMENT_EXTENSION,
                                             "kernel" GX_EXPERIMENT_EXTENSION};

struct GxSessionStore {
    GThreadPool *writer;
    GCancellable *reading;
    gboolean is_read[GX_N_LAST];
    GxSessionLoadedFunc recalled;
    gpointer data;
};

typedef struct {
    JsonObject *settings;
    GxExperiment *experiments[GX_N_LAST];
} Snapshot;

char *gx_state_path(const char *name)
{
    return g_build_filename(g_get_user_state_dir(), "gpu-explorer", name, NULL);
}

/* It may be a later version's, which would want it back. */
static void set_aside(const char *path)
{
    g_autofree char *aside = g_strconcat(path, ".unread", NULL);
    (void)g_rename(path, aside);
}

static void report(const GError *error)
{
    if (error)
        g_printerr("gpu-explorer: %s\n", error->message);
}

static void write_snapshot(gpointer data, gpointer unused)
{
    g_autofree Snapshot *snapshot = data;
    g_autoptr(JsonObject) settings = snapshot->settings;
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = gx_state_path(NULL), *path = gx_state_path(SETTINGS),
                    *text = gx_json_print(settings, TRUE);
    g_mkdir_with_parents(folder, 0700);
    gx_file_write(path, text, strlen(text), &error);
    for (GxLast i = 0; i < GX_N_LAST; i++) {
        g_autoptr(GxExperiment) experiment = snapshot->experiments[i];
        g_autofree char *file = gx_state_path(names[i]);
        if (experiment && !error)
            gx_experiment_save(experiment, file, GX_SAVE_AS_STATE, &error);
    }
    report(error);
}

static void read_experiment(GTask *task, gpointer source, gpointer which, GCancellable *cancellable)
{
    g_autofree char *path = gx_state_path(names[GPOINTER_TO_INT(which)]);
    GError *error = NULL;
    GxExperiment *experiment =
        g_file_test(path, G_FILE_TEST_EXISTS) ? gx_experiment_load(path, &error) : NULL;
    if (error) {
        set_aside(path);
        g_task_return_error(task, error);
    } else {
        g_task_return_pointer(task, experiment,
                              experiment ? (GDestroyNotify)gx_experiment_free : NULL);
    }
}

static void on_read(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    GxExperiment *experiment = g_task_propagate_pointer(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    GxSessionStore *self = data;
    GxLast which = GPOINTER_TO_INT(g_task_get_task_data(G_TASK(result)));
    self->is_read[which] = TRUE;
    if (experiment || error)
        self->recalled(which, experiment, error ? error->message : NULL, self->data);
}

static JsonObject *read_settings(void)
{
    g_autofree char *path = gx_state_path(SETTINGS);
    g_autoptr(GBytes) file = gx_file_read(path, MAX_SETTINGS_BYTES, NULL);
    g_autoptr(JsonObject) settings =
        file ? gx_json_parse(g_bytes_get_data(file, NULL), g_bytes_get_size(file), NULL) : NULL;
    if (settings && gx_json_check_format(settings, NULL))
        return g_steal_pointer(&settings);
    set_aside(path);
    return json_object_new();
}

GxSessionStore *gx_session_store_open(JsonObject **settings, GxSessionLoadedFunc recalled,
                                      gpointer data)
{
    GxSessionStore *self = g_new(GxSessionStore, 1);
    *self = (GxSessionStore){g_thread_pool_new(write_snapshot, NULL, 1, FALSE, NULL),
                             g_cancellable_new(), .recalled = recalled, .data = data};
    *settings = read_settings();
    for (GxLast i = 0; i < GX_N_LAST; i++) {
        g_autoptr(GTask) task = g_task_new(NULL, self->reading, on_read, self);
        g_task_set_task_data(task, GINT_TO_POINTER(i), NULL);
        g_task_run_in_thread(task, read_experiment);
    }
    return self;
}

void gx_session_store_save(GxSessionStore *self, JsonObject *settings,
                           GxExperiment *experiments[GX_N_LAST])
{
    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->settings = settings;
    for (GxLast i = 0; i < GX_N_LAST; i++) {
        if (!self->is_read[i])
            g_clear_pointer(&experiments[i], gx_experiment_free);
        snapshot->experiments[i] = experiments[i];
    }
    g_thread_pool_push(self->writer, snapshot, NULL);
}

void gx_session_store_close(GxSessionStore *self)
{
    g_cancellable_cancel(self->reading);
    g_object_unref(self->reading);
    g_thread_pool_free(self->writer, FALSE, TRUE);
    g_free(self);
}
