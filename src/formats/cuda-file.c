#include "formats/cuda-file.h"

#include "core/file.h"
#include "core/include.h"

#define MAX_FILES 64

gboolean gx_cuda_file_is_one(const char *path)
{
    return gx_file_has_extension(path, ".cu") || gx_file_has_extension(path, ".cuh");
}

char *gx_cuda_file_read(const char *path, GxEncoding *encoding, GError **error)
{
    g_autoptr(GBytes) file = gx_file_read(path, GX_CUDA_FILE_MAX_BYTES, error);
    char *text = file ? gx_encoding_decode(file, encoding, error) : NULL;
    if (file && !text)
        gx_file_blame(path, error);
    return text;
}

/* Headers go into saved results, so a file must not be able to name just any other. */
static gboolean is_header(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real && g_file_test(real, G_FILE_TEST_IS_REGULAR) &&
           g_regex_match_simple("\\.(h|hh|hpp|hxx|cuh|cu|c|cc|cpp|inc|inl)$", real,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void add_file(GxJob *job, const char *folder, const char *name, const char *text)
{
    g_hash_table_replace(job->code, g_strdup(name), g_strdup(text));
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    for (const GxToken *at = tokens->first; folder && at < tokens->end; at++) {
        g_autofree char *included = gx_include_name(at);
        g_auto(GStrv) places = included ? gx_include_places(name, included) : NULL;
        for (char **place = places; place && *place && !g_hash_table_contains(job->code, *place);
             place++) {
            g_autofree char *path = g_build_filename(folder, *place, NULL);
            g_autofree char *header = g_hash_table_size(job->code) < MAX_FILES && is_header(path)
                                          ? gx_cuda_file_read(path, NULL, NULL)
                                          : NULL;
            if (header) {
                add_file(job, folder, *place, header);
                break;
            }
        }
    }
}

void gx_cuda_file_attach(GxJob *job, const char *path, const char *text)
{
    g_autofree char *folder = strchr(path, '/') ? g_path_get_dirname(path) : NULL,
                    *name = g_filename_display_basename(path);
    g_hash_table_remove_all(job->code);
    gx_job_set(job, "file", name);
    add_file(job, folder, name, text);
}
