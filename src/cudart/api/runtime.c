#include "cudart/api/runtime.h"

#include "cudart/base/call.h"
#include "cudart/clock/call-log.h"
#include "cudart/launch/device-printf.h"
#include "cudart/launch/unchecked-errors.h"
#include "cudart/memory/memory.h"

void gx_runtime_start(void)
{
    static const GxCallObserver call_log = {.pause = gx_call_log_pause,
                                            .resume = gx_call_log_resume,
                                            .begin = gx_call_log_begin,
                                            .end = gx_call_log_end};
    gx_call_set_observer(&call_log);
    gx_work_add_wait_hook(gx_device_printf_flush);
    gx_memory_start();
}

void gx_runtime_finish(void)
{
    gx_unchecked_errors_report();
    gx_device_printf_report_lost();
    gx_memory_finish();
}
