/* What gx/old-warp-functions.hpp and gx/special-registers.hpp call from kernels. */
#include "cudart/base/findings.h"
#include "cudart/base/session.h"

#include <glib/gi18n.h>

void gx_cuda_note_old_warp_function(const char *name, const char *file, int line);
unsigned gx_cuda_multiprocessors(void);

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
