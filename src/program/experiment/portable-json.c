#include "program/experiment/portable-json.h"

#include "common/cxx/include-lookup.h"
#include "common/job/job-input-paths.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "common/util/redact.h"
#include "common/util/strv.h"
#include "program/experiment/remembered-paths.h"
#include "program/files/cuda-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* How many folders deep, and among how many entries, a missing input is searched for. */
#define MAX_DEPTH 3
#define MAX_ENTRIES 5000
#define MAX_HEADERS 256

typedef struct {
    GxEmbedMode mode;
    const char *file;   /* the document's own .cu file, or NULL; a pinned run may have another */
    const char *folder; /* the document's folder, when restoring */
} Context;

/* Calls `change` on the document's job, and on the job of each of its runs. A job that cannot be
 * read is left for the document's reader to refuse. */
static void change_jobs(JsonObject *document, void (*change)(GxJob *, const Context *),
                        const Context *context)
{
    static const char *const optional[] = {"path", "include", "refused", "omitted", "origin", NULL};
    for (guint i = 0; i <= gx_json_length(document, "runs"); i++) {
        JsonObject *holder = i == 0 ? document : gx_json_object_at(document, "runs", i - 1);
        g_autoptr(GxJob) job = gx_job_from_json(gx_json_object(holder, "job"), NULL, NULL);
        if (!job)
            continue;
        change(job, context);
        JsonObject *object = gx_job_to_json(job, NULL);
        for (const char *const *name = optional; *name; name++)
            if (json_object_get_size(gx_json_object(object, *name)) == 0)
                json_object_remove_member(object, *name);
        json_object_set_object_member(holder, "job", object);
    }
}

/* Replaces the path `from` by `to` in each of the job's inputs and arguments. */
static void rename_input(GxJob *job, const char *from, const char *to)
{
    GHashTable *tables[] = {job->inputs, job->args};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree const char **names = gx_job_keys(tables[i]);
        for (const char **name = names; *name; name++) {
            g_autofree char *path = gx_job_input_path(job, tables[i], *name);
            const char *source = g_hash_table_lookup(tables[i], *name);
            if (g_strcmp0(path, from) == 0)
                g_hash_table_insert(tables[i], g_strdup(*name),
                                    g_strconcat(to, source + strlen(path), NULL));
        }
    }
}

/* Returns -1 unless the path leads to a regular file. */
static gint64 size_of(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

/* Returns the base name of `path`. If that is a key of `table` or among `others`, which may be
 * NULL, it gets a number: a.npy, 2-a.npy. */
static char *name_without_folder(const char *path, GHashTable *table, GPtrArray *others)
{
    g_autofree char *base = g_path_get_basename(path);
    char *name = g_strdup(base);
    for (guint n = 2; g_hash_table_contains(table, name) ||
                      (others && g_ptr_array_find_with_equal_func(others, name, g_str_equal, NULL));
         n++) {
        g_free(name);
        name = g_strdup_printf("%u-%s", n, base);
    }
    return name;
}

/* Replaces each input's path by its base name, and adds to `origins` how to find it again. */
static void drop_input_folders(GxJob *job)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    gx_job_add_input_paths(job, paths);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        guint first = 0;
        g_ptr_array_find_with_equal_func(paths, path, g_str_equal, &first);
        if (!strchr(path, '/') || first < i)
            continue;
        char *name = name_without_folder(path, job->origins, paths);
        g_autofree char *id = gx_remembered_path_new_id(path);
        gx_remembered_path_save(id, path);
        rename_input(job, path, name);
        g_hash_table_insert(job->origins, name,
                            g_strdup_printf("%s %" G_GINT64_FORMAT, id, size_of(path)));
    }
}

/* Code without a path came embedded in an experiment, or from the editor, and is embedded again. */
static gboolean is_embedded(const GxJob *job, const char *name, const Context *context)
{
    if (context->mode == GX_EMBED_ALL || context->mode == GX_EMBED_NOTHING)
        return context->mode == GX_EMBED_ALL;
    if (g_strcmp0(job->file, context->file) != 0)
        return FALSE;
    g_autofree char *path = gx_cuda_file_get_path(job, name);
    if (g_strcmp0(name, job->file) == 0 || context->mode == GX_EMBED_MAIN_FILE)
        return g_strcmp0(name, job->file) == 0;
    g_autofree char *main_path = gx_cuda_file_get_path(job, job->file);
    g_autofree char *folder = main_path ? g_path_get_dirname(main_path) : NULL;
    return !path || (folder && gx_cuda_file_is_inside(path, folder));
}

static void omit_code(GxJob *job, const char *name)
{
    /* The file's first line may have chosen the variant that it is launched like, so save that
     * choice. */
    const GxOperation *operation =
        g_strcmp0(name, job->file) == 0 ? gx_operation_find(job->operation, NULL) : NULL;
    const GxVariant *model = operation ? gx_user_variant_model(job, operation, NULL) : NULL;
    if (model)
        gx_job_set(job, "like", model->name);

    char *sum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, g_hash_table_lookup(job->code, name), -1);
    g_autofree char *path = gx_cuda_file_get_path(job, name);
    if (path)
        gx_remembered_path_save(sum, path);
    g_hash_table_insert(job->omitted, name_without_folder(name, job->omitted, NULL), sum);
    g_hash_table_remove(job->code, name);
}

static void prepare_job(GxJob *job, const Context *context)
{
    drop_input_folders(job);
    g_autofree const char **names = gx_job_keys(job->code);
    for (const char **name = names; *name; name++)
        if (!is_embedded(job, *name, context))
            omit_code(job, *name);
    /* Refused headers are named as in the file's #include lines, with folders, so they go with the
     * file. */
    if (!job->file || !g_hash_table_contains(job->code, job->file))
        g_hash_table_remove_all(job->refused);
    g_hash_table_remove_all(job->paths);
    g_hash_table_remove_all(job->include_folders);
}

/* Removes folder names from the members that hold messages or paths. */
static void redact_members(JsonObject *object)
{
    static const char *const text_keys[] = {"message", "problem", "no_gpu_reason",
                                            "library", "file",    NULL};
    static const char *const lists[] = {"runs", "results", "devices", "findings", NULL};
    if (!object)
        return;
    for (const char *const *key = text_keys; *key; key++) {
        g_autofree char *text = gx_redact(gx_json_string(object, *key, NULL));
        if (text)
            gx_json_set_string(object, *key, text);
    }
    redact_members(gx_json_object(object, "machine"));
    for (const char *const *key = lists; *key; key++)
        for (guint i = 0; i < gx_json_length(object, *key); i++)
            redact_members(gx_json_object_at(object, *key, i));
}

void gx_portable_prepare(JsonObject *document, GxEmbedMode mode)
{
    g_autofree char *file = g_strdup(gx_json_string(gx_json_object(document, "job"), "file", NULL));
    change_jobs(document, prepare_job, &(Context){.mode = mode, .file = file});
    redact_members(document);
}

/* Adds the files of this name and size in the folders below `folder`. */
static void search_below(const char *folder, const char *name, gint64 size, int depth,
                         guint *entries, GPtrArray *found)
{
    g_autoptr(GDir) listing = depth < MAX_DEPTH ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *entry;
         listing && (entry = g_dir_read_name(listing)) && ++*entries < MAX_ENTRIES;) {
        g_autofree char *below = g_build_filename(folder, entry, NULL),
                        *path = g_build_filename(below, name, NULL);
        if (*entry == '.' || g_file_test(below, G_FILE_TEST_IS_SYMLINK))
            continue;
        if (size_of(path) == size)
            g_ptr_array_add(found, g_steal_pointer(&path));
        search_below(below, name, size, depth + 1, entries, found);
    }
}

/* Returns the input's path, or NULL. It tries where the file was, then `folder`, and then accepts
 * the only file of that name and size below `folder`. */
static char *find_input(const char *name, const char *origin, const char *folder)
{
    g_auto(GStrv) words = g_strsplit(origin, " ", 2);
    if (g_strv_length(words) != 2 || strchr(name, '/'))
        return NULL;
    char *path = gx_remembered_path_find(words[0], folder);
    if (path)
        return path;
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    if (size_of(beside) >= 0)
        return g_steal_pointer(&beside);

    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    gint64 size = g_ascii_strtoll(words[1], NULL, 10);
    if (size >= 0)
        search_below(folder, name, size, 0, &(guint){0}, found);
    return found->len == 1 ? g_strdup(found->pdata[0]) : NULL;
}

/* Returns the file's text if it has this checksum, and so is exactly the code that ran; or NULL. */
static char *read_if_same(const char *path, const char *sum)
{
    g_autofree char *text = path && size_of(path) >= 0 ? gx_cuda_file_read(path, NULL, NULL) : NULL,
                    *actual =
                        text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
    return g_strcmp0(actual, sum) == 0 ? g_steal_pointer(&text) : NULL;
}

/* Adds the source file `name` to the job, if it was omitted and can be found. Returns whether the
 * job has it now. */
static gboolean restore_code(GxJob *job, const char *name, const char *folder)
{
    g_autofree const char **keys = gx_job_keys(job->omitted);
    g_autofree char *base = g_path_get_basename(name),
                    *beside = g_build_filename(folder, name, NULL);
    for (const char **key = keys; *key && !g_hash_table_contains(job->code, name); key++) {
        const char *sum = g_hash_table_lookup(job->omitted, *key), *rest = *key;
        /* The key is the base name, perhaps with a number from name_without_folder(). */
        if (!g_str_equal(rest, base))
            rest += strspn(rest, "0123456789");
        if (!g_str_equal(rest, base) && !(*rest == '-' && g_str_equal(rest + 1, base)))
            continue;
        g_autofree char *remembered = gx_remembered_path_find(sum, folder);
        char *near = read_if_same(beside, sum), *text = near ? near : read_if_same(remembered, sum);
        if (!text)
            continue;
        g_hash_table_insert(job->code, g_strdup(name), text);
        gx_cuda_file_set_path(job, name, near ? beside : remembered);
        g_hash_table_remove(job->omitted, *key);
    }
    return g_hash_table_contains(job->code, name);
}

/* Restores the headers that the file `name` includes. They were saved without their folders, which
 * the #include lines supply. */
static void restore_headers(GxJob *job, const char *name, const char *folder, GHashTable *seen)
{
    if (g_hash_table_size(job->omitted) == 0 || g_hash_table_size(seen) > MAX_HEADERS ||
        !g_hash_table_add(seen, g_strdup(name)))
        return;
    g_autoptr(GxTokens) tokens = gx_tokens_new(g_hash_table_lookup(job->code, name));
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        g_autofree char *included = gx_include_name(at);
        g_auto(GStrv) candidates = included ? gx_include_paths(name, included) : NULL;
        for (char **candidate = candidates; candidate && *candidate; candidate++) {
            if (restore_code(job, *candidate, folder)) {
                restore_headers(job, *candidate, folder, seen);
                break;
            }
        }
    }
}

static void restore_job(GxJob *job, const Context *context)
{
    g_autofree const char **inputs = gx_job_keys(job->origins);
    for (const char **name = inputs; *name; name++) {
        g_autofree char *path =
            find_input(*name, g_hash_table_lookup(job->origins, *name), context->folder);
        if (!path || !g_utf8_validate(path, -1, NULL))
            continue;
        rename_input(job, *name, path);
        g_hash_table_remove(job->origins, *name);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (job->file && restore_code(job, job->file, context->folder))
        restore_headers(job, job->file, context->folder, seen);
}

void gx_portable_restore(JsonObject *document, const char *folder)
{
    change_jobs(document, restore_job, &(Context){.folder = folder});
}

char *gx_portable_describe_left_out(const GxJob *job, const GPtrArray *runs)
{
    Context context = {.mode = GX_EMBED_SAME_FOLDER, .file = job->file};
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i <= runs->len; i++) {
        const GxJob *each = i == 0 ? job : ((const GxReport *)runs->pdata[i - 1])->job;
        g_autofree const char **names = gx_job_keys(each->code);
        for (const char **name = names; *name; name++)
            if (!is_embedded(each, *name, &context))
                gx_strv_add_once(left_out, g_strdup(*name));
    }
    g_autofree char *list = gx_strv_join((const char *const *)left_out->pdata);
    return left_out->len > 0
               ? g_strdup_printf(_("The experiment names this code, but does not carry it: %s."),
                                 list)
               : NULL;
}

gboolean gx_portable_check_code(const GxJob *job, GError **error)
{
    g_autofree const char **names = gx_job_keys(job->omitted);
    g_autofree char *list = gx_strv_join(names);
    return !names[0] ||
           gx_refuse(error,
                     _("The file does not carry all of its code. This is missing or has changed: "
                       "%s. Put it beside the file, or export again with all code embedded."),
                     list);
}
