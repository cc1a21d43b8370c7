#include "program/experiment/overwrite-check.h"

#include "common/job/job-input-paths.h"
#include "common/util/error.h"
#include "program/files/cuda-file.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

/* The most symbolic links that Linux follows. */
#define MAX_LINKS 40

struct GxOverwriteCheck {
    GHashTable *inputs;  /* identity → path */
    GHashTable *outputs; /* identity → writer */
};

GxOverwriteCheck *gx_overwrite_check_new(void)
{
    GxOverwriteCheck *self = g_new(GxOverwriteCheck, 1);
    self->inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    self->outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

void gx_overwrite_check_free(GxOverwriteCheck *self)
{
    g_hash_table_unref(self->inputs);
    g_hash_table_unref(self->outputs);
    g_free(self);
}

static char *format_identity(const struct stat *status, const char *name)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s",
                           (guint64)status->st_dev, (guint64)status->st_ino, name);
}

/* Returns a string that is equal for all paths to one file: its device and inode or, if it does not
 * exist yet, those of its folder and its name. Returns NULL for anything that writing would not
 * overwrite. */
static char *identify(const char *path, int links)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISREG(status.st_mode) ? format_identity(&status, "") : NULL;

    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path),
                    *target = links < MAX_LINKS ? g_file_read_link(path, NULL) : NULL;
    if (!target)
        return stat(folder, &status) == 0 ? format_identity(&status, name) : NULL;
    g_autofree char *next =
        g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    return identify(next, links + 1);
}

gboolean gx_file_is_same(const char *path, const char *other)
{
    g_autofree char *first = identify(path, 0), *second = other ? identify(other, 0) : NULL;
    return first && g_strcmp0(first, second) == 0;
}

void gx_overwrite_check_input(GxOverwriteCheck *self, const char *path)
{
    char *identity = path ? identify(path, 0) : NULL;
    if (identity)
        g_hash_table_insert(self->inputs, identity, g_filename_display_name(path));
}

static void read_inputs(GxOverwriteCheck *self, const GxJob *job)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    gx_job_add_input_paths(job, paths);
    for (guint i = 0; i < paths->len; i++)
        gx_overwrite_check_input(self, paths->pdata[i]);
}

void gx_overwrite_check_job(GxOverwriteCheck *self, const GxJob *job)
{
    if (!job)
        return;
    read_inputs(self, job);
    g_autofree const char **names = gx_job_keys(job->paths);
    for (const char **name = names; *name; name++) {
        g_autofree char *path = gx_cuda_file_get_path(job, *name);
        gx_overwrite_check_input(self, path);
    }
}

void gx_overwrite_check_experiment(GxOverwriteCheck *self, const GxExperiment *experiment)
{
    gx_overwrite_check_job(self, experiment ? experiment->job : NULL);
    for (guint i = 0; experiment && i < experiment->runs->len; i++)
        read_inputs(self, ((const GxReport *)experiment->runs->pdata[i])->job);
}

gboolean gx_overwrite_check_output(GxOverwriteCheck *self, const char *path, const char *writer,
                                   GError **error)
{
    g_autofree char *identity = path ? identify(path, 0) : NULL;
    if (!identity)
        return TRUE;
    g_autofree char *shown = g_filename_display_name(path);
    const char *input = g_hash_table_lookup(self->inputs, identity),
               *other = g_hash_table_lookup(self->outputs, identity);
    if (input && writer)
        return gx_refuse(error, _("%s would replace the input “%s”. Choose another name."), writer,
                         input);
    if (input)
        return gx_refuse(
            error, _("That would replace “%s”, which this window reads. Choose another name."),
            input);
    if (other)
        return gx_refuse(error,
                         _("%s and %s would both write to “%s”. Give each a file of its own."),
                         other, writer, shown);
    if (writer)
        g_hash_table_insert(self->outputs, g_steal_pointer(&identity), g_strdup(writer));
    return TRUE;
}

gboolean gx_overwrite_check_stdio(GxOverwriteCheck *self, GError **error)
{
    static const char output[] = "/proc/self/fd/1", messages[] = "/proc/self/fd/2";
    /* With 2>&1 the two share a file, which does no harm. */
    return gx_overwrite_check_output(self, output, _("Standard output"), error) &&
           (gx_file_is_same(output, messages) ||
            gx_overwrite_check_output(self, messages, _("Standard error"), error));
}
