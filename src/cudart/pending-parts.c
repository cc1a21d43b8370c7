/* Stands in for the parts of the runtime that are not linked yet. It goes when they are. */
#include "cudart/clock/call-log.h"
#include "cudart/inspect/snapshot.h"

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
