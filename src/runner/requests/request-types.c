#include "runner/requests/request-types.h"

const GxRequestType gx_request_types[] = {
    {.name = "machine", .handler = gx_serve_machine, .queue = GX_QUEUE_QUICK},
    {.name = "telemetry", .handler = gx_serve_telemetry, .queue = GX_QUEUE_QUICK},
    {.name = "doctor", .handler = gx_serve_doctor, .queue = GX_QUEUE_WORK},
    {.name = "warm", .handler = gx_serve_warm, .queue = GX_QUEUE_WORK, .is_optional = TRUE},
    {.name = "compile", .handler = gx_serve_compile, .queue = GX_QUEUE_COMPILE},
    {.name = "run", .handler = gx_serve_run, .queue = GX_QUEUE_WORK},
    {.name = "inspect", .handler = gx_serve_inspect, .queue = GX_QUEUE_WORK},
    {.name = "live", .handler = gx_serve_live, .queue = GX_QUEUE_WORK, .is_session = TRUE},
    {.name = "calibrate", .handler = gx_serve_calibrate, .queue = GX_QUEUE_WORK},
    {.name = "exec", .handler = gx_serve_exec, .queue = GX_QUEUE_WORK, .is_session = TRUE},
    {0},
};
