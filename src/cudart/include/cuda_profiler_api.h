/* These calls have no effect, as when no profiler is attached. The timeline has the whole run. */
#ifndef __CUDA_PROFILER_API_H__
/* NOLINTNEXTLINE(clang-diagnostic-reserved-macro-identifier): programs test this name */
#define __CUDA_PROFILER_API_H__

#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

#ifdef __cplusplus
}
#endif
#endif
