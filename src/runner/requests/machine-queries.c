/* Serves the requests that have no job: they describe this machine, or start its workers. */
#include "runner/doctor/doctor.h"
#include "runner/machine/local-machine.h"
#include "runner/requests/request-types.h"

gboolean gx_serve_machine(GxRequest *request, GError **error)
{
    g_autoptr(GxMessage) reply = gx_message_new("machine");
    gx_machine_write(gx_local_machine(), gx_json_add_object(reply->body, "machine"));
    return gx_request_reply(request, reply, error);
}

gboolean gx_serve_telemetry(GxRequest *request, GError **error)
{
    g_autoptr(GxMessage) reply = gx_message_new("telemetry");
    GxTelemetry telemetry =
        gx_local_telemetry(gx_json_string(request->message->body, "device", GX_CPU_ID));
    gx_fields_write(gx_telemetry_fields, &telemetry, reply->body);
    return gx_request_reply(request, reply, error);
}

gboolean gx_serve_doctor(GxRequest *request, GError **error)
{
    g_autoptr(GxDoctorReport) report = gx_doctor_run(request->pool, request->cancellable);
    g_autoptr(GxMessage) reply = gx_message_new("checkup");
    gx_doctor_report_write(report, gx_json_add_object(reply->body, "checkup"));
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error) &&
           gx_request_reply(request, reply, error);
}

gboolean gx_serve_warm(GxRequest *request, GError **error)
{
    const char *id = gx_json_string(request->message->body, "device", "");
    const GxDevice *device = gx_machine_device(gx_local_machine(), id, error);
    return device && gx_request_get_worker(request, GX_CPU_ID, error) &&
           gx_request_get_worker(request, device->id, error);
}
