#include "backend/cuda/driver.h"

#include "core/error.h"

#include <glib/gi18n.h>

#define FILE_NAME "libcuda.so.1"

typedef GxDriver Api;

static const GxSymbol symbols[] = {GX_CUDA_FUNCTIONS(GX_SYMBOL_ROW){0}};
static Api api;

static const char *describe(GxCuResult result)
{
    const char *text = NULL;
    return api.cuGetErrorString(result, &text) == 0 && text ? text : _("no description");
}

static gboolean explain_start(GxCuResult result, GError **error)
{
    switch (result) {
    case 0:
        return TRUE;
    case GX_CUDA_ERROR_STUB_LIBRARY:
        return gx_fail(error, GX_ERROR_UNAVAILABLE,
                       _("Only the CUDA toolkit’s stub of the NVIDIA driver was found."));
    case GX_CUDA_ERROR_NO_DEVICE:
        return gx_fail(error, GX_ERROR_UNAVAILABLE, _("The NVIDIA driver sees no GPU."));
    case GX_CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
        return gx_fail(
            error, GX_ERROR_UNAVAILABLE,
            _("The NVIDIA driver does not match its kernel module; restart the computer."));
    default:
        return gx_fail(error, GX_ERROR_UNAVAILABLE, _("The NVIDIA driver does not start (%d: %s)."),
                       result, describe(result));
    }
}

const GxDriver *gx_driver_open(GError **error)
{
    static gboolean opened;
    if (opened)
        return &api;

    /* A stub early on the loader's path must not hide the real driver. */
    g_autoptr(GError) reason = NULL;
    g_auto(GStrv) paths = gx_library_candidates(FILE_NAME);
    for (char **path = paths; *path && !opened; path++) {
        g_autoptr(GError) cause = NULL;
        if (gx_library_open(*path, symbols, &api, &cause))
            opened = explain_start(api.cuInit(0), reason ? NULL : &reason);
        else if (!reason && cause->code == GX_ERROR_INVALID)
            g_set_error_literal(&reason, GX_ERROR, GX_ERROR_UNAVAILABLE, cause->message);
    }
    if (opened)
        return &api;
    return gx_fail_null(error, GX_ERROR_UNAVAILABLE, "%s",
                        reason ? reason->message : _("No NVIDIA driver was found."));
}

gboolean gx_driver_check(GxCuResult result, GError **error)
{
    switch (result) {
    case 0:
        return TRUE;
    case GX_CUDA_ERROR_ILLEGAL_ADDRESS:
    case GX_CUDA_ERROR_INVALID_ADDRESS_SPACE:
        return gx_fail(error, GX_ERROR_FAULT, _("The kernel touched memory outside its arrays."));
    case GX_CUDA_ERROR_MISALIGNED_ADDRESS:
        return gx_fail(error, GX_ERROR_FAULT, _("The kernel used a misaligned address."));
    case GX_CUDA_ERROR_ASSERT:
        return gx_fail(error, GX_ERROR_FAULT, _("An assertion failed in the kernel."));
    case GX_CUDA_ERROR_LAUNCH_TIMEOUT:
        return gx_fail(error, GX_ERROR_FAULT,
                       _("This GPU drives a display, and its watchdog ended the kernel for running "
                         "too long. Choose a smaller size."));
    default: {
        gboolean lasting =
            result >= GX_CUDA_ERROR_HARDWARE_STACK_ERROR && result <= GX_CUDA_ERROR_LAUNCH_FAILED;
        return gx_fail(error, lasting ? GX_ERROR_FAULT : GX_ERROR_FAILED, _("CUDA error %d: %s."),
                       result, describe(result));
    }
    }
}

int gx_driver_attribute(int device, int attribute)
{
    int value = 0;
    return api.cuDeviceGetAttribute(&value, attribute, device) == 0 ? value : 0;
}

int gx_driver_version(void)
{
    int version = 0;
    return api.cuDriverGetVersion(&version) == 0 ? version : 0;
}
