#include "runner/build/compile-cache.h"

#include "config.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#define DIGEST_BYTES 32
#define MAX_AGE_S ((time_t)31 * 24 * 3600)

char *gx_cache_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "gpu-explorer", "kernels", NULL);
}

/* The terminating zero is hashed too, so that "ab", "c" differs from "a", "bc". */
static void hash_text(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static char *path_for(const GxCompiler *compiler, const GxSource *source)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_text(checksum, GX_VERSION);
    hash_text(checksum, compiler->identity);
    hash_text(checksum, (const char[]){(char)('0' + source->mode), '\0'});
    hash_text(checksum, source->text);
    hash_text(checksum, source->is_user_code ? source->name : "");
    GStrv lists[] = {source->entries, source->defines, source->variables};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (char **text = lists[i]; text && *text; text++)
            hash_text(checksum, *text);
        hash_text(checksum, "");
    }

    g_autofree char *folder = gx_cache_folder();
    return g_build_filename(folder, g_checksum_get_string(checksum), NULL);
}

static void digest_of(const void *data, gsize length, guint8 digest[DIGEST_BYTES])
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, data, (gssize)length);
    g_checksum_get_digest(checksum, digest, &(gsize){DIGEST_BYTES});
}

/* An entry is the packed result followed by its digest. Returns NULL if it is missing or
 * damaged. */
static GBytes *read_entry(const char *path)
{
    g_autofree char *data = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &data, &length, NULL) || length <= DIGEST_BYTES)
        return NULL;

    guint8 digest[DIGEST_BYTES];
    length -= DIGEST_BYTES;
    digest_of(data, length, digest);
    if (memcmp(digest, data + length, DIGEST_BYTES) != 0)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), length);
}

static void write_entry(const char *path, const GxCompileResult *compiled)
{
    g_autoptr(GBytes) packed = gx_compile_result_pack(compiled);
    gsize length = 0;
    const void *data = g_bytes_get_data(packed, &length);
    g_autofree guint8 *entry = g_malloc(length + DIGEST_BYTES);
    memcpy(entry, data, length);
    digest_of(data, length, entry + length);

    g_autofree char *folder = gx_cache_folder();
    g_mkdir_with_parents(folder, 0700);
    /* The digest reveals a half-written entry, so there is no need to wait for the disk. */
    g_file_set_contents_full(path, (char *)entry, (gssize)length + DIGEST_BYTES,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             0600, NULL);
}

GxCompileResult *gx_cache_compile(const GxCompiler *compiler, const GxSource *source,
                                  GCancellable *cancellable, GError **error)
{
    /* The editor asks for messages at every pause in the typing, and never for the same text
     * twice. */
    if (source->mode == GX_COMPILE_MESSAGES)
        return compiler->compile(compiler, source, cancellable, error);
    g_autofree char *path = path_for(compiler, source);
    g_autoptr(GBytes) packed = read_entry(path);
    if (packed) {
        g_utime(path, NULL);
        return gx_compile_result_unpack(packed);
    }
    GxCompileResult *compiled = compiler->compile(compiler, source, cancellable, error);
    if (compiled)
        write_entry(path, compiled);
    return compiled;
}

/* Returns an errno, or 0. Permissions alone do not reveal a full or read-only disk. */
static int try_writing(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "trial-XXXXXX", NULL);
    int fd = g_mkdir_with_parents(folder, 0700) == 0 ? g_mkstemp(path) : -1;
    int code = fd >= 0 && write(fd, "", 1) == 1 ? 0 : errno;
    if (fd >= 0) {
        close(fd);
        g_unlink(path);
    }
    return code;
}

GxCacheStatus gx_cache_status(void)
{
    g_autofree char *folder = gx_cache_folder();
    GxCacheStatus cache = {.write_errno = try_writing(folder)};
    GStatBuf status;
    cache.is_locked_by_owner = g_stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                               status.st_uid == geteuid() && (status.st_mode & S_IRWXU) != S_IRWXU;

    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        /* Any other name is that of a file still being written. */
        if (strlen(name) != (gsize)2 * DIGEST_BYTES)
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) packed = read_entry(path);
        cache.entries++;
        cache.damaged += !packed;
        cache.bytes += packed ? (double)g_bytes_get_size(packed) : 0;
    }
    return cache;
}

void gx_cache_prune(void)
{
    g_autofree char *folder = gx_cache_folder();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    time_t now = time(NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) == 0 && now - status.st_mtime > MAX_AGE_S)
            g_unlink(path);
    }
}
