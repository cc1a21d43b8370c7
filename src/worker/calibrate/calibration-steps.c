#include "worker/calibrate/calibration-steps.h"

#include "worker/calibrate/measurements.h"

#include <glib/gi18n.h>

const GxCalibrationStep gx_calibration_steps[GX_N_CALIBRATION_STEPS] = {
    {N_("Measuring the clock and launches…"), "launches.cu", gx_measure_launches},
    {N_("Measuring arithmetic…"), "instructions.cu", gx_measure_arithmetic},
    {N_("Measuring L1 and shared memory…"), "sm.cu", gx_measure_sm},
    {N_("Measuring DRAM…"), "memory.cu", gx_measure_dram},
    {N_("Measuring the caches…"), "memory.cu", gx_measure_caches},
    {N_("Measuring atomics…"), "memory.cu", gx_measure_atomics},
    {N_("Measuring copies to and from the host…"), "memory.cu", gx_measure_bus},
};

GxMessage *gx_calibration_step_run(GxBackend *backend, const GxMessage *request)
{
    g_autoptr(GxDevice) device = gx_device_from_json(gx_json_object(request->body, "device"));
    GxMicroBenchmark benchmark = {.backend = backend,
                                  .device = device,
                                  .rates =
                                      gx_card_rates_read(gx_json_object(request->body, "rates"))};
    gx_micro_benchmark_open(&benchmark, gx_message_blob(request));
    if (!benchmark.error)
        gx_calibration_steps[gx_json_int(request->body, "step", 0)].measure(&benchmark);

    GxMessage *reply = gx_message_new("rates");
    const GError *error = benchmark.error;
    gx_card_rates_write(&benchmark.rates, gx_json_add_object(reply->body, "rates"));
    json_object_set_int_member(reply->body, "measurements", benchmark.measurements);
    json_object_set_int_member(reply->body, "unsteady", benchmark.unsteady);
    gx_json_set_string(reply->body, "error", error ? error->message : NULL);
    json_object_set_boolean_member(reply->body, "backend_lost", gx_backend_is_lost(error));
    gx_micro_benchmark_close(&benchmark);
    return reply;
}
