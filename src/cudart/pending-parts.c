/* Stands in for the parts of the runtime that are not linked yet. It goes when they are. */
#include "cudart/clock/call-log.h"
#include "cudart/inspect/snapshot.h"
#include "cudart/memory/device-access.h"
#include "cudart/memory/kernel-memory.h"

#define WEAK __attribute__((weak))
WEAK void gx_call_log_pause(void) {}
WEAK void gx_call_log_resume(void) {}
WEAK void gx_call_log_begin(const char *name, GxCallSite site) {}
WEAK void gx_call_log_end(void) {}
WEAK void gx_call_log_work(GxLoggedStream stream, const GxLoggedWork *work) {}
WEAK void gx_call_log_work_done(void) {}
WEAK guint32 gx_call_log_event(GxLoggedStream stream) { return 1; }
WEAK void gx_call_log_stream_waits(GxLoggedStream stream, guint32 event) {}
WEAK void gx_call_log_wait_for_event(guint32 event) {}
WEAK void gx_call_log_wait_for_stream(GxLoggedStream stream) {}
WEAK void gx_call_log_wait_for_device(int device) {}
WEAK double gx_call_log_elapsed_ms(guint32 start, guint32 end) { return 0; }
WEAK guint32 gx_snapshot_before_launch(const GxSnapshotLaunch *launch, double *bytes) { return 0; }
WEAK void gx_snapshot_after_launch(void) {}
WEAK void gx_kernel_memory_migrate(const GxKernelMemory *launch) {}
WEAK void gx_kernel_memory_begin(const GxKernelMemory *launch) {}
WEAK cudaError_t gx_kernel_memory_end(void) { return 0; }
WEAK void gx_allocations_reset_device(int device, GxCallSite site) {}
WEAK void gx_peer_access_set(int device, int peer, gboolean is_enabled) {}
WEAK gboolean gx_peer_access_is_enabled(int device, int peer) { return FALSE; }
