/* The time that checking a user's kernel adds to one point. */
#include "helpers.h"

#define ROUNDS 3

typedef struct {
    double cold_ms;   /* with an empty cache, so that all compilers run */
    double cached_ms; /* the quickest of the runs after that */
} Times;

static Times time_command(const char *subject, const char *options, const char *device)
{
    static guint n_caches;
    g_autofree char *cache = g_canonicalize_filename(gx_text("empty-%u", n_caches++).text, NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    Times times = {.cached_ms = G_MAXDOUBLE};
    for (int round = 0; round <= ROUNDS; round++) {
        double start = gx_now_ms();
        g_auto(TestOutput) output = test_cli(
            "run %s %s --device %s --force --budget 0.01 --timeout 100", subject, options, device);
        if (round == 0)
            times.cold_ms = gx_now_ms() - start;
        else
            times.cached_ms = MIN(times.cached_ms, gx_now_ms() - start);
        if (output.status != 0)
            g_error("%s: %s", subject, output.err);
    }
    return times;
}

/* A built-in kernel is only checked against the reference. A copy of it, run as a user's file, is
 * also read for its signature, compiled by NVRTC, checked on further inputs and inspected. */
void measure_verdict(gconstpointer kind)
{
    static const struct {
        const char *operation, *variant, *sizes[2]; /* on the emulator, and on a GPU */
    } cases[] = {
        {"vector-add", "naive", {"1000", "1000"}},   {"vector-add", "naive", {"2^20", "2^20"}},
        {"vector-add", "naive", {"2^26", "2^28"}},   {"transpose", "tiled", {"4096", "16384"}},
        {"matmul", "tiled", {"112", "112"}},         {"matmul", "tiled", {"512", "4096"}},
        {"matmul", "tuned", {"512", "8192"}},        {"reduce", "sequential", {"2^22", "2^28"}},
        {"scan", "tuned", {"2^22", "2^26"}},         {"histogram", "privatised", {"2^24", "2^28"}},
        {"fft", "tuned", {"2^20", "2^24"}},          {"heat", "tiled", {"256", "4096"}},
        {"image-filter", "shared", {"512", "4096"}}, {"mandelbrot", "naive", {"1024", "4096"}},
    };
    const char *device = test_device(kind);
    g_autofree char *cache = g_strdup(g_getenv("XDG_CACHE_HOME"));
    for (gsize i = 0; device && i < G_N_ELEMENTS(cases); i++) {
        const char *name = cases[i].operation, *variant = cases[i].variant,
                   *size = cases[i].sizes[g_str_equal(kind, "gpu")];
        const GxOperation *operation = gx_operation_find(name, NULL);
        g_autofree char *text =
            gx_operation_source(operation, gx_operation_variant(operation, variant)->source);
        g_assert_true(g_file_set_contents("copy.cu", text, -1, NULL));
        Times built_in =
            time_command(name, gx_text("--variant %s --size %s", variant, size).text, device);
        Times copy = time_command(
            "copy.cu", gx_text("--as %s --variant '' --size %s", name, size).text, device);
        print_limit(gx_text("Verdict, %s %s at %s, %s", variant, name, size, device).text,
                    MAX(copy.cached_ms - built_in.cached_ms, 0), 1500, gx_format_duration);
        print_row("  with nothing compiled yet",
                  gx_format_duration(MAX(copy.cold_ms - built_in.cold_ms, 0)).text);
    }
    if (cache)
        g_setenv("XDG_CACHE_HOME", cache, TRUE);
}
