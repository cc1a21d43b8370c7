#include "program/experiment/remembered-paths.h"

#define KEY_FILE "key"

static char *path_of(const char *name)
{
    return g_build_filename(g_get_user_state_dir(), "gpu-explorer", "locations", name, NULL);
}

/* Returns the entry's text, or NULL if there is no such entry. */
static char *read_entry(const char *name)
{
    g_autofree char *path = path_of(name);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void write_entry(const char *name, const char *text)
{
    g_autofree char *folder = path_of(NULL), *path = path_of(name), *before = read_entry(name);
    if (g_strcmp0(before, text) != 0 && g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

/* An entry has two lines: the path as it was given, and the absolute path. */
static char *format_entry(const char *path)
{
    g_autofree char *folder = g_get_current_dir(),
                    *absolute = g_path_is_absolute(path) ? g_strdup(path)
                                                         : g_build_filename(folder, path, NULL),
                    *first = g_strescape(path, NULL), *second = g_strescape(absolute, NULL);
    return g_strconcat(first, "\n", second, NULL);
}

/* The id is an HMAC with a secret key, since a plain hash would let a reader test likely paths. If
 * two processes each create a key, the ids of both stay valid. */
char *gx_remembered_path_new_id(const char *path)
{
    g_autofree char *key = read_entry(KEY_FILE), *entry = format_entry(path);
    if (!key) {
        key = g_uuid_string_random();
        write_entry(KEY_FILE, key);
    }
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), entry,
                                     -1);
}

void gx_remembered_path_save(const char *id, const char *path)
{
    g_autofree char *entry = format_entry(path);
    write_entry(id, entry);
}

char *gx_remembered_path_find(const char *id, const char *folder)
{
    g_autofree char *entry =
        g_regex_match_simple("^[[:xdigit:]]{64}\\z", id, G_REGEX_RAW, 0) ? read_entry(id) : NULL;
    g_auto(GStrv) lines = g_strsplit(entry ? entry : "", "\n", 2);
    for (char **line = lines; *line; line++) {
        g_autofree char *given = g_strcompress(*line),
                        *path = g_path_is_absolute(given) ? g_strdup(given)
                                                          : g_build_filename(folder, given, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}
