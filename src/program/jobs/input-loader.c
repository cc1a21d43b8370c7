#include "program/jobs/input-loader.h"

#include "common/job/input-source.h"
#include "program/files/array-file.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* One input file. It is being read while it has neither an array nor an error. */
typedef struct {
    GxInputLoader *loader;
    GxInputFile file;
    GxText stamp; /* changes when the file does */
    GCancellable *cancellable;
    GxArray *array;
    GError *error;
} Entry;

struct GxInputLoader {
    GPtrArray *entries; /* Entry, in the order of gx_array_file_list_inputs() */
    void (*loaded)(gpointer data);
    gpointer data;
};

static void free_entry(gpointer data)
{
    Entry *entry = data;
    g_cancellable_cancel(entry->cancellable);
    g_object_unref(entry->cancellable);
    g_clear_pointer(&entry->array, gx_array_free);
    g_clear_error(&entry->error);
    g_free(entry);
}

GxInputLoader *gx_input_loader_new(void (*loaded)(gpointer data), gpointer data)
{
    GxInputLoader self = {g_ptr_array_new_with_free_func(free_entry), loaded, data};
    return g_memdup2(&self, sizeof self);
}

void gx_input_loader_free(GxInputLoader *self)
{
    g_ptr_array_unref(self->entries);
    g_free(self);
}

static GxText stamp_of(const GxInputFile *file)
{
    g_autofree char *path = gx_input_path(file->source);
    GStatBuf status = {0};
    g_stat(path, &status);
    return gx_text("%ld %ld %ld", (long)status.st_size, (long)status.st_ctim.tv_sec,
                   (long)status.st_ctim.tv_nsec);
}

static void read_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const GxInputFile *file = data;
    GError *error = NULL;
    GxArray *array = gx_array_file_load(file->source, file->operation, file->spec, &error);
    if (array)
        g_task_return_pointer(task, array, (GDestroyNotify)gx_array_free);
    else
        g_task_return_error(task, error);
}

static void on_read(GObject *source, GAsyncResult *result, gpointer data)
{
    /* The entry has been freed. */
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
        return;
    Entry *entry = data;
    entry->array = g_task_propagate_pointer(G_TASK(result), &entry->error);
    if (entry->loader->loaded)
        entry->loader->loaded(entry->loader->data);
}

static Entry *start_reading(GxInputLoader *self, const GxInputFile *file)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){self, *file, .stamp = stamp_of(file), .cancellable = g_cancellable_new()};
    g_autoptr(GTask) task = g_task_new(NULL, entry->cancellable, on_read, entry);
    g_task_set_task_data(task, g_memdup2(file, sizeof *file), g_free);
    g_task_run_in_thread(task, read_in_thread);
    return entry;
}

static void attach(GxInputLoader *self, GxJob *job, gboolean rereads_changed)
{
    g_autoptr(GArray) files = gx_array_file_list_inputs(job);
    g_ptr_array_set_size(self->entries, (int)files->len);
    for (guint i = 0; i < files->len; i++) {
        const GxInputFile *file = &g_array_index(files, GxInputFile, i);
        Entry *entry = self->entries->pdata[i];
        /* A GxInputFile's strings are interned, so equal ones have the same bytes. */
        if (!entry || memcmp(&entry->file, file, sizeof *file) != 0 ||
            (rereads_changed && !g_str_equal(entry->stamp.text, stamp_of(file).text))) {
            g_clear_pointer(&entry, free_entry);
            self->entries->pdata[i] = start_reading(self, file);
        } else if (entry->array) {
            gx_job_set_array(job, file->name, gx_array_copy(entry->array));
        }
    }
}

void gx_input_loader_attach(GxInputLoader *self, GxJob *job)
{
    attach(self, job, TRUE);
}

void gx_input_loader_attach_cached(GxInputLoader *self, GxJob *job)
{
    attach(self, job, FALSE);
}

gboolean gx_input_loader_is_reading(const GxInputLoader *self)
{
    GX_FOR_PTRS (const Entry, entry, self->entries)
        if (!entry->array && !entry->error)
            return TRUE;
    return FALSE;
}

const GError *gx_input_loader_get_error(const GxInputLoader *self)
{
    GX_FOR_PTRS (const Entry, entry, self->entries)
        if (!entry->array)
            return entry->error;
    return NULL;
}

void gx_input_loader_explain(const GxInputLoader *self, GxPlan *plan)
{
    GX_FOR_PTRS (GxPlanNote, note, plan->notes) {
        GX_FOR_PTRS (const Entry, entry, self->entries) {
            if (entry->array || !g_str_equal(note->field, entry->file.field))
                continue;
            const char *reason = entry->error ? entry->error->message : _("Reading the file…");
            g_free(note->text);
            note->text = g_utf8_make_valid(reason, -1);
        }
    }
}
