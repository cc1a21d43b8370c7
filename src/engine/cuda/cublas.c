#include "engine/cuda/cublas.h"

#include "common/util/format.h"
#include "engine/cuda/library-versions.h"

#include <glib/gi18n.h>

#define NO_TRANSPOSE 0
#define TRANSPOSE 1
#define TF32_MATH 3

typedef struct {
    GX_CUBLAS_FUNCTIONS(GX_SYMBOL_MEMBER)
} Api;

struct GxCublas {
    Api api;
    void *handle;
    GxText description;
};

static const GxSymbol symbols[] = {GX_CUBLAS_FUNCTIONS(GX_SYMBOL_ROW){0}};
const GxCudaLibrary gx_cublas_library = {.title = "cuBLAS", .stem = "cublas", .symbols = symbols};

static gboolean check(const GxCublas *cublas, int status, GError **error)
{
    const Api *api = &cublas->api;
    return status == 0 || gx_fail(error, GX_ERROR_FAILED, _("cuBLAS error %d: %s."), status,
                                  api->cublasGetStatusString ? api->cublasGetStatusString(status)
                                                             : _("no description"));
}

GxCublas *gx_cublas_open(int driver_version, int capability, GError **error)
{
    g_autofree GxCublas *cublas = g_new0(GxCublas, 1);
    if (!gx_cuda_library_open(&gx_cublas_library, driver_version, capability, &cublas->api,
                              error) ||
        !check(cublas, cublas->api.cublasCreate_v2(&cublas->handle), error))
        return NULL;

    int version = 0;
    cublas->api.cublasGetVersion_v2(cublas->handle, &version);
    cublas->description =
        gx_text("cuBLAS %d.%d.%d", version / 10000, version / 100 % 100, version % 100);
    return g_steal_pointer(&cublas);
}

void gx_cublas_close(GxCublas *cublas)
{
    cublas->api.cublasDestroy_v2(cublas->handle);
    g_free(cublas);
}

const char *gx_cublas_description(const GxCublas *cublas)
{
    return cublas->description.text;
}

/* cuBLAS reads matrices column by column, and so sees ours transposed. It is asked for
 * outᵀ = bᵀ aᵀ. */
gboolean gx_cublas_multiply(GxCublas *cublas, GxType type, gboolean in_tf32, int m, int n, int k,
                            const void *a, const void *b, void *out, GError **error)
{
    if (!check(cublas, cublas->api.cublasSetMathMode(cublas->handle, in_tf32 ? TF32_MATH : 0),
               error))
        return FALSE;
    int status =
        !gx_type_is_double(type)
            ? cublas->api.cublasSgemm_v2(cublas->handle, NO_TRANSPOSE, NO_TRANSPOSE, n, m, k,
                                         &(float){1}, b, n, a, k, &(float){0}, out, n)
            : cublas->api.cublasDgemm_v2(cublas->handle, NO_TRANSPOSE, NO_TRANSPOSE, n, m, k,
                                         &(double){1}, b, n, a, k, &(double){0}, out, n);
    return check(cublas, status, error);
}

gboolean gx_cublas_add(GxCublas *cublas, GxType type, int rows, int columns, const void *a,
                       const void *b, void *out, GError **error)
{
    int status =
        !gx_type_is_double(type)
            ? cublas->api.cublasSgeam(cublas->handle, NO_TRANSPOSE, NO_TRANSPOSE, rows, columns,
                                      &(float){1}, a, rows, &(float){1}, b, rows, out, rows)
            : cublas->api.cublasDgeam(cublas->handle, NO_TRANSPOSE, NO_TRANSPOSE, rows, columns,
                                      &(double){1}, a, rows, &(double){1}, b, rows, out, rows);
    return check(cublas, status, error);
}

/* geam computes 1 × aᵀ + 0 × b. With that zero it never reads b, which may then be the output. */
gboolean gx_cublas_transpose(GxCublas *cublas, GxType type, int rows, int columns, const void *a,
                             void *out, GError **error)
{
    int status =
        !gx_type_is_double(type)
            ? cublas->api.cublasSgeam(cublas->handle, TRANSPOSE, NO_TRANSPOSE, rows, columns,
                                      &(float){1}, a, columns, &(float){0}, out, rows, out, rows)
            : cublas->api.cublasDgeam(cublas->handle, TRANSPOSE, NO_TRANSPOSE, rows, columns,
                                      &(double){1}, a, columns, &(double){0}, out, rows, out, rows);
    return check(cublas, status, error);
}
