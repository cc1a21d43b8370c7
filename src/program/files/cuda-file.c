#include "program/files/cuda-file.h"

#include "common/cxx/include-lookup.h"
#include "common/util/file.h"

#define MAX_FILES 256

gboolean gx_is_cuda_file(const char *path)
{
    return gx_file_has_extension(path, ".cu") || gx_file_has_extension(path, ".cuh");
}

char *gx_cuda_file_read(const char *path, GxEncoding *encoding, GError **error)
{
    g_autoptr(GBytes) file = gx_file_read(path, GX_CUDA_FILE_MAX_BYTES, error);
    char *text = file ? gx_encoding_decode(file, encoding, error) : NULL;
    if (file && !text)
        gx_file_prefix_error(path, error);
    return text;
}

/* Headers are embedded in saved results, so a .cu file must not be able to include arbitrary
 * files. */
static gboolean is_header(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real && g_file_test(real, G_FILE_TEST_IS_REGULAR) &&
           g_regex_match_simple("\\.(h|hh|hpp|hxx|cuh|cu|c|cc|cpp|inc|inl)$", real,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

gboolean gx_cuda_file_is_inside(const char *path, const char *folder)
{
    g_autofree char *real = realpath(path, NULL), *root = realpath(folder, NULL);
    return real && root && g_str_has_prefix(real, root) &&
           (real[strlen(root)] == '/' || g_str_equal(root, "/"));
}

/* The path is escaped because a job is stored as JSON, which holds only UTF-8. */
void gx_cuda_file_set_path(GxJob *job, const char *name, const char *path)
{
    g_hash_table_insert(job->paths, g_strdup(name), g_strescape(path, NULL));
}

char *gx_cuda_file_get_path(const GxJob *job, const char *name)
{
    const char *escaped = name ? g_hash_table_lookup(job->paths, name) : NULL;
    return escaped ? g_strcompress(escaped) : NULL;
}

typedef struct {
    GxJob *job;
    const char *folder; /* the file's own, or NULL */
    GPtrArray *folders; /* the folders that -I names */
    /* The file is a variant of an operation, so perhaps a student's submission. */
    gboolean is_restricted;
} Reader;

static gboolean has_kernel(const char *text)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    return gx_tokens_have(tokens->first, tokens->end, "__global__");
}

/* Returns why the file at `path`, which holds `text`, may not be used; or NULL. */
static const char *find_refusal(const Reader *self, const char *path, const char *text)
{
    if (!self->is_restricted)
        return NULL;
    for (guint i = 0; i < self->folders->len; i++)
        if (gx_cuda_file_is_inside(path, self->folders->pdata[i]))
            return NULL;
    if (!self->folder || !gx_cuda_file_is_inside(path, self->folder))
        return GX_REFUSED_OUTSIDE;
    g_autofree char *real = realpath(path, NULL);
    return real && gx_file_has_extension(real, ".cu") && has_kernel(text) ? GX_REFUSED_KERNEL
                                                                          : NULL;
}

static void add_file(const Reader *self, const char *root, const char *name, const char *text);

/* Returns whether the job has the header `name` now. `root` may be NULL. */
static gboolean try_header(const Reader *self, const char *root, const char *name)
{
    GxJob *job = self->job;
    if (g_hash_table_contains(job->code, name))
        return TRUE;
    g_autofree char *path = root ? g_build_filename(root, name, NULL) : NULL;
    g_autofree char *text = path && g_hash_table_size(job->code) < MAX_FILES && is_header(path)
                                ? gx_cuda_file_read(path, NULL, NULL)
                                : NULL;
    const char *refusal = text ? find_refusal(self, path, text) : NULL;
    if (refusal)
        g_hash_table_insert(job->refused, g_strdup(name), g_strdup(refusal));
    if (!text || refusal)
        return FALSE;
    g_hash_table_remove(job->refused, name);
    gx_cuda_file_set_path(job, name, path);
    add_file(self, root, name, text);
    return TRUE;
}

/* Adds a source file and, recursively, its headers. `name` is relative to `root`. A header is
 * searched for beside the file that includes it, then beside the main file, then in the folders
 * that -I names. */
static void add_file(const Reader *self, const char *root, const char *name, const char *text)
{
    g_hash_table_replace(self->job->code, g_strdup(name), g_strdup(text));
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    for (const GxToken *at = tokens->first; at < tokens->end; at++) {
        g_autofree char *included = gx_include_name(at);
        if (!included)
            continue;
        g_auto(GStrv) places = gx_include_paths(name, included);
        gboolean is_found =
            try_header(self, root, places[0]) || try_header(self, self->folder, places[1]);
        for (guint i = 0; !is_found && i < self->folders->len; i++)
            is_found = try_header(self, self->folders->pdata[i], places[1]);
    }
}

void gx_cuda_file_attach(GxJob *job, const char *path, const char *text)
{
    g_autofree char *folder = strchr(path, '/') ? g_path_get_dirname(path) : NULL,
                    *name = g_filename_display_basename(path);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree const char **keys = gx_job_keys(job->include_folders);
    for (const char **key = keys; *key; key++)
        g_ptr_array_add(folders, g_hash_table_lookup(job->include_folders, *key));
    Reader reader = {.job = job,
                     .folder = folder,
                     .folders = folders,
                     .is_restricted =
                         job->operation && !g_str_equal(job->operation, GX_STANDALONE_KERNEL)};

    g_hash_table_remove_all(job->code);
    g_hash_table_remove_all(job->paths);
    g_hash_table_remove_all(job->refused);
    gx_job_set(job, "file", name);
    if (folder)
        gx_cuda_file_set_path(job, name, path);
    /* A submission could itself be a symbolic link to a file that it may not include. */
    const char *refusal = folder && g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                              ? find_refusal(&reader, path, text)
                              : NULL;
    if (refusal)
        g_hash_table_insert(job->refused, g_strdup(name), g_strdup(refusal));
    add_file(&reader, folder, name, refusal ? "" : text);
}
