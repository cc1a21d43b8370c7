#include "program/window/widgets/input-files.h"

#include "program/files/array-file.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
    GxInputFile wish;
    GxText stamp; /* changes when the file does */
} Request;

typedef struct {
    GxInputFiles *owner;
    Request request;
    GCancellable *cancellable;
    GxArray *array;
    GError *error; /* neither of these while it is being read */
} Slot;

struct GxInputFiles {
    Slot slots[GX_MAX_ARRAYS];
    void (*arrived)(gpointer data);
    gpointer data;
};

static void clear_slot(Slot *slot)
{
    if (slot->cancellable)
        g_cancellable_cancel(slot->cancellable);
    g_clear_object(&slot->cancellable);
    slot->request = (Request){0};
    g_clear_pointer(&slot->array, gx_array_free);
    g_clear_error(&slot->error);
}

GxInputFiles *gx_input_files_new(void (*arrived)(gpointer data), gpointer data)
{
    return g_memdup2(&(GxInputFiles){.arrived = arrived, .data = data}, sizeof(GxInputFiles));
}

void gx_input_files_free(GxInputFiles *files)
{
    for (guint i = 0; i < GX_MAX_ARRAYS; i++)
        clear_slot(&files->slots[i]);
    g_free(files);
}

static GxText stamp_of(const char *source)
{
    g_autofree char *path = gx_array_file_path(source);
    GStatBuf status = {0};
    g_stat(path, &status);
    return gx_text("%ld %ld %ld", (long)status.st_size, (long)status.st_ctim.tv_sec,
                   (long)status.st_ctim.tv_nsec);
}

static void read_file(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    GxArray *array = gx_array_file_load(request->wish.source, request->wish.operation,
                                        request->wish.spec, &error);
    if (array)
        g_task_return_pointer(task, array, (GDestroyNotify)gx_array_free);
    else
        g_task_return_error(task, error);
}

static void on_read(GObject *source, GAsyncResult *result, gpointer data)
{
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
        return;
    Slot *slot = data;
    slot->array = g_task_propagate_pointer(G_TASK(result), &slot->error);
    slot->owner->arrived(slot->owner->data);
}

static void begin(GxInputFiles *files, Slot *slot, Request request)
{
    clear_slot(slot);
    *slot = (Slot){files, request, g_cancellable_new()};
    g_autoptr(GTask) task = g_task_new(NULL, slot->cancellable, on_read, slot);
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), g_free);
    g_task_run_in_thread(task, read_file);
}

void gx_input_files_attach(GxInputFiles *files, GxJob *job)
{
    g_autoptr(GArray) wishes = gx_array_file_list_inputs(job);
    for (guint i = 0; i < GX_MAX_ARRAYS; i++) {
        Slot *slot = &files->slots[i];
        if (i >= wishes->len) {
            clear_slot(slot);
            continue;
        }
        const GxInputFile *wish = &g_array_index(wishes, GxInputFile, i);
        Request request = {*wish, stamp_of(wish->source)};
        if (memcmp(&slot->request.wish, wish, sizeof *wish) != 0 ||
            !g_str_equal(slot->request.stamp.text, request.stamp.text))
            begin(files, slot, request);
        if (slot->array)
            gx_job_set_array(job, wish->name, gx_array_copy(slot->array));
    }
}

gboolean gx_input_files_are_pending(const GxInputFiles *files)
{
    for (const Slot *slot = files->slots; slot < files->slots + GX_MAX_ARRAYS; slot++)
        if (slot->request.wish.source && !slot->array && !slot->error)
            return TRUE;
    return FALSE;
}

void gx_input_files_explain(const GxInputFiles *files, GxPlan *plan)
{
    for (guint i = 0; i < plan->notes->len; i++) {
        GxPlanNote *note = plan->notes->pdata[i];
        for (const Slot *slot = files->slots; slot < files->slots + GX_MAX_ARRAYS; slot++) {
            if (!slot->request.wish.source || slot->array ||
                !g_str_equal(note->field, slot->request.wish.field))
                continue;
            g_free(note->text);
            note->text =
                g_utf8_make_valid(slot->error ? slot->error->message : _("Reading the file…"), -1);
        }
    }
}
