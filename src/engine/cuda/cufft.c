#include "engine/cuda/cufft.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/library-versions.h"

#include <glib/gi18n.h>

#define FORWARD (-1)
#define CONSTANT(name, value) name = (value),

enum {
    GX_CUFFT_CONSTANTS(CONSTANT)
};

typedef struct {
    GX_CUFFT_FUNCTIONS(GX_SYMBOL_MEMBER)
} Api;

struct GxCufft {
    gboolean is_double;
    int plan;
};

static const GxSymbol symbols[] = {GX_CUFFT_FUNCTIONS(GX_SYMBOL_ROW){0}};
const GxCudaLibrary gx_cufft_library = {
    .title = "cuFFT", .stem = "cufft", .lag = 1, .symbols = symbols};

/* A worker serves one device, so one release does for the whole process. */
static Api api;
static GxText description;

static gboolean open_library(const GxDevice *device, GError **error)
{
    if (*description.text)
        return TRUE;
    if (!gx_cuda_library_open(&gx_cufft_library, gx_driver_version(), gx_device_capability(device),
                              &api, error))
        return FALSE;
    int version[3] = {0};
    for (int i = 0; i < 3; i++)
        api.cufftGetProperty(i, &version[i]);
    description = gx_text("cuFFT %d.%d.%d", version[0], version[1], version[2]);
    return TRUE;
}

static gboolean check(int status, GError **error)
{
    if (status == CUFFT_ALLOC_FAILED)
        return gx_fail(error, GX_ERROR_FAILED,
                       _("The GPU has too little free memory for cuFFT’s work area."));
    return status == 0 || gx_fail(error, GX_ERROR_FAILED, _("cuFFT error %d."), status);
}

GxCufft *gx_cufft_new(const GxDevice *device, GxType type, int n, GError **error)
{
    GxCufft cufft = {.is_double = gx_type_is_double(type)};
    if (!open_library(device, error) ||
        !check(api.cufftPlan1d(&cufft.plan, n, cufft.is_double ? CUFFT_Z2Z : CUFFT_C2C, 1), error))
        return NULL;
    return g_memdup2(&cufft, sizeof cufft);
}

void gx_cufft_free(GxCufft *cufft)
{
    api.cufftDestroy(cufft->plan);
    g_free(cufft);
}

const char *gx_cufft_description(void)
{
    return description.text;
}

gboolean gx_cufft_run(const GxCufft *cufft, void *a, void *out, GError **error)
{
    return check(
        (cufft->is_double ? api.cufftExecZ2Z : api.cufftExecC2C)(cufft->plan, a, out, FORWARD),
        error);
}
