/* What kernels call from gx/old-warp-functions.hpp, gx/special-registers.hpp and the prelude's
 * textures.hpp. */
#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/memory/kernel-memory.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>

void gx_cuda_note_old_warp_function(const char *name, const char *file, int line);
unsigned gx_cuda_multiprocessors(void);
void gx_cuda_fail_surface_access(const GxTextureObject *surface, int bytes, int x, int y, int z);

void gx_cuda_note_old_warp_function(const char *name, const char *file, int line)
{
    gx_report_remark((GxCallSite){.file = g_intern_string(file), .line = line},
                     _("CUDA has replaced “%s” with “%s_sync”, so nvcc cannot build this program "
                       "for today’s cards. The new function’s first argument is the mask of the "
                       "warp’s threads that take part: 0xffffffff for all."),
                     name, name);
}

unsigned gx_cuda_multiprocessors(void)
{
    return (unsigned)gx_session.device->sm_count;
}

/* Ends the launch, and does not return. */
void gx_cuda_fail_surface_access(const GxTextureObject *surface, int bytes, int x, int y, int z)
{
    gboolean is_misaligned = x % bytes != 0;
    if (!gx_kernel_memory_fail(is_misaligned ? cudaErrorMisalignedAddress
                                             : cudaErrorIllegalAddress))
        gx_grid_end();
    GxCallSite site = gx_call_site_of(__builtin_return_address(0));
    if (is_misaligned)
        gx_report_finding(
            GX_FINDING_MISALIGNED, site,
            _("A surface’s x counts bytes, and must here be a multiple of %d, but it is "
              "%d. Multiply the column by the size of an element."),
            bytes, x);
    else
        gx_report_finding(
            GX_FINDING_OUT_OF_BOUNDS, site,
            _("The place (%d, %d, %d) is outside the surface, whose size is %zu bytes × "
              "%d × %d. Check the coordinates first, or pass cudaBoundaryModeZero or "
              "cudaBoundaryModeClamp."),
            x, y, z, (gsize)surface->pitch, surface->size[1], surface->size[2]);
    gx_grid_end();
}
