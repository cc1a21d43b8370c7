#include "engine/cpu-libraries/openblas.h"

#include "common/util/format.h"
#include "engine/host/cpu-info.h"
#include "engine/host/dynamic-library.h"
#include "engine/host/package-install-hints.h"

#include <dlfcn.h>
#include <glib/gi18n.h>

#define FILE_NAME "libopenblas.so.0"
/* On Fedora the plain name is the build for one thread. */
#define THREADED_FILE_NAME "libopenblasp.so.0"

enum {
    ROW_MAJOR = 101,
    NO_TRANSPOSE = 111,
    TRANSPOSE = 112,
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define GEMM(real)                                                                                 \
    (int, int, int, int, int, int, real, const real *, int, const real *, int, real, real *, int)
#define OMATCOPY(real) (int, int, int, int, real, const real *, int, real *, int)
/* NOLINTEND(bugprone-macro-parentheses) */

#define FUNCTIONS(X)                                                                               \
    X(TRUE, char *, openblas_get_config, (void))                                                   \
    X(TRUE, char *, openblas_get_corename, (void))                                                 \
    X(TRUE, void, cblas_sgemm, GEMM(float))                                                        \
    X(TRUE, void, cblas_dgemm, GEMM(double))                                                       \
    X(TRUE, void, cblas_somatcopy, OMATCOPY(float))                                                \
    X(TRUE, void, cblas_domatcopy, OMATCOPY(double))

typedef struct {
    FUNCTIONS(GX_SYMBOL_MEMBER)
} Api;

static const GxSymbol symbols[] = {FUNCTIONS(GX_SYMBOL_ROW){0}};
static Api api;
static void *library;

static void *open_library(void)
{
    void *handle = gx_library_open(THREADED_FILE_NAME, symbols, &api, NULL);
    return handle ? handle : gx_library_open(FILE_NAME, symbols, &api, NULL);
}

const char *gx_openblas_better_core(const char *chosen, int vector_bytes)
{
    gboolean fell_back = g_ascii_strcasecmp(chosen, "Prescott") == 0;
    if (vector_bytes == 64 && (fell_back || g_ascii_strcasecmp(chosen, "Haswell") == 0))
        return "SkylakeX";
    return vector_bytes == 32 && fell_back ? "Haswell" : NULL;
}

const char *gx_openblas_open(GError **error)
{
    static char *description;
    if (description)
        return description;

    void *handle = open_library();
    const char *better =
        handle && !g_getenv("OPENBLAS_CORETYPE")
            ? gx_openblas_better_core(api.openblas_get_corename(), gx_cpu_vectors()->bytes)
            : NULL;
    if (better) {
        dlclose(handle);
        g_setenv("OPENBLAS_CORETYPE", better, TRUE);
        handle = open_library();
    }
    if (!handle) {
        gx_package_set_missing(error, GX_PACKAGE_OPENBLAS,
                               gx_text(_("%s is not installed."), "OpenBLAS").text);
        return NULL;
    }

    library = handle;
    g_auto(GStrv) words = g_strsplit(api.openblas_get_config(), " ", 3);
    description = g_strdup_printf("OpenBLAS %s, %s kernels", words[0] && words[1] ? words[1] : "?",
                                  api.openblas_get_corename());
    return description;
}

void *gx_openblas_fortran_routine(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    void *routine = dlsym(library, gx_text("%s_", lower).text);
    if (!routine)
        g_error("OpenBLAS has no routine %s", lower);
    return routine;
}

void gx_openblas_multiply(GxType type, int m, int n, int k, const void *a, const void *b, void *out)
{
    if (!gx_type_is_double(type))
        api.cblas_sgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, 1, a, k, b, n, 0, out, n);
    else
        api.cblas_dgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, 1, a, k, b, n, 0, out, n);
}

void gx_openblas_transpose(GxType type, int rows, int columns, const void *a, void *out)
{
    if (!gx_type_is_double(type))
        api.cblas_somatcopy(ROW_MAJOR, TRANSPOSE, rows, columns, 1, a, columns, out, rows);
    else
        api.cblas_domatcopy(ROW_MAJOR, TRANSPOSE, rows, columns, 1, a, columns, out, rows);
}
