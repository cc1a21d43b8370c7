/* Joins libFuzzer to the entry point that the build names as FUZZ_TARGET. */
#include "fuzz.h"
#include "mutate.h"

#include <locale.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);
gsize LLVMFuzzerCustomMutator(guint8 *data, gsize size, gsize room, unsigned seed);
gsize LLVMFuzzerMutate(guint8 *data, gsize size, gsize room);
const char *fuzz_asan_options(void) __asm__("__asan_default_options");
const char *fuzz_intern(const char *text) __asm__("__wrap_g_intern_string");
const char *fuzz_intern_static(const char *text) __asm__("__wrap_g_intern_static_string");

/* The seeds go into the folder that FUZZ_SEEDS names, before libFuzzer reads it. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    setlocale(LC_ALL, "C.UTF-8");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const char *folder = g_getenv("FUZZ_SEEDS");
    g_autoptr(GPtrArray) seeds = folder ? fuzz_seeds(&FUZZ_TARGET) : g_ptr_array_new();
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", folder, i);
        fuzz_write(path, seeds->pdata[i]);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);
    FUZZ_TARGET.feed(input);
    return 0;
}

/* libFuzzer's mutations of JSON seldom parse, so half of the mutations are made by
 * fuzz_mutate(). */
gsize LLVMFuzzerCustomMutator(guint8 *data, gsize size, gsize room, unsigned seed)
{
    if (seed % 2)
        return LLVMFuzzerMutate(data, size, room);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    fuzz_mutate(input, random);
    memcpy(data, input->str, MIN(input->len, room));
    return MIN(input->len, room);
}

/* A parser that asks for much memory must cope with the allocation failing. */
const char *fuzz_asan_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=512:quarantine_size_mb=64:"
           "handle_abort=1:handle_sigtrap=1";
}

/* GLib abandons its table of interned strings each time that it outgrows it, which would be
 * reported as a leak. */
const char *fuzz_intern(const char *text)
{
    static GStringChunk *texts;
    texts = texts ? texts : g_string_chunk_new(4096);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

const char *fuzz_intern_static(const char *text)
{
    return fuzz_intern(text);
}
