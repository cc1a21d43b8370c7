/* Serves a `calibrate` request: the GPU's worker runs each step's micro-benchmarks, and their rates
 * become a profile. */
#include "common/device/profile.h"
#include "common/util/error.h"
#include "common/util/format.h"
#include "common/util/resources.h"
#include "runner/build/compile-cache.h"
#include "runner/machine/local-machine.h"
#include "runner/machine/saved-calibrations.h"
#include "runner/requests/request-types.h"
#include "worker/calibrate/calibration-steps.h"

#include <glib/gi18n.h>

/* A desktop keeps its GPU a little busy. The load is a mean over up to a second, so that of our own
 * last run takes that long to fade. */
#define BUSY_PERCENT 30
#define LOAD_READINGS 20
#define LOAD_INTERVAL_US 100000

/* More unsteady measurements than this share are not chance. */
#define UNSTEADY_SHARE 0.05

typedef struct {
    const GxRequest *request;
    const GxDevice *gpu;
    GxCardRates rates;
    gint64 measurements, unsteady;
} Calibration;

static const GxDevice *choose_gpu(const GxRequest *request, GError **error)
{
    const GxMachine *machine = gx_local_machine();
    const char *id = gx_json_string(request->message->body, "device", NULL);
    const GxDevice *device =
        id && !gx_profile_file_of(id) ? gx_machine_device(machine, id, error) : NULL;
    if (!id && machine->no_gpu_reason)
        return gx_refuse_null(error, _("There is no GPU to calibrate. %s"), machine->no_gpu_reason);
    if (!id)
        return gx_machine_default_device(machine);
    if (gx_profile_file_of(id) || (device && device->kind == GX_DEVICE_EMULATOR))
        return gx_refuse_null(error, _("The emulator cannot be calibrated, because it does not "
                                       "have a card’s speed. Choose a real GPU."));
    return device && device->problem ? gx_refuse_null(error, "%s", device->problem) : device;
}

static gboolean check_idle(const GxRequest *request, const GxDevice *gpu, GError **error)
{
    double load = gx_local_telemetry(gpu->id).load_percent;
    for (int i = 0; i < LOAD_READINGS && load >= BUSY_PERCENT; i++) {
        if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
            return FALSE;
        g_usleep(LOAD_INTERVAL_US);
        load = gx_local_telemetry(gpu->id).load_percent;
    }
    if (load >= BUSY_PERCENT)
        return gx_refuse(error,
                         _("The %s is %d%% busy with other work, which would spoil the "
                           "measurements. Calibrate it when it is idle."),
                         gpu->name, (int)load);
    return TRUE;
}

static gboolean send_progress(const GxRequest *request, int index, GError **error)
{
    g_autoptr(GxMessage) reply = gx_message_new("progress");
    json_object_set_int_member(reply->body, "step", index);
    json_object_set_int_member(reply->body, "steps", GX_N_CALIBRATION_STEPS);
    gx_json_set_string(reply->body, "text", _(gx_calibration_steps[index].title));
    return gx_request_reply(request, reply, error);
}

static GxCompileResult *compile_kernels(const Calibration *self, const char *file, GError **error)
{
    const GxCompiler *compiler = gx_local_compiler(GX_COMPILER_FOR_KERNELS, self->gpu, error);
    g_autoptr(GxSource) source = g_new0(GxSource, 1);
    source->name = g_strdup(file);
    source->text = gx_resource_text(gx_text("kernels/calibration/%s", file).text);
    return compiler ? gx_cache_compile(compiler, source, self->request->cancellable, error) : NULL;
}

static gboolean run_step(Calibration *self, int index, GError **error)
{
    const GxRequest *request = self->request;
    g_autoptr(GxCompileResult) compiled =
        send_progress(request, index, error)
            ? compile_kernels(self, gx_calibration_steps[index].source, error)
            : NULL;
    GxWorkerProcess *worker =
        compiled ? gx_request_get_worker(request, self->gpu->id, error) : NULL;
    if (!worker)
        return FALSE;

    g_autoptr(GxMessage) question = gx_message_new("calibrate");
    json_object_set_int_member(question->body, "step", index);
    json_object_set_object_member(question->body, "device", gx_device_to_json(self->gpu));
    gx_card_rates_write(&self->rates, gx_json_add_object(question->body, "rates"));
    g_ptr_array_add(question->blobs, g_bytes_ref(compiled->image));
    g_autoptr(GxMessage) answer =
        gx_worker_process_ask(worker, question, request->cancellable, error);
    if (!answer)
        return FALSE;
    self->rates = gx_card_rates_read(gx_json_object(answer->body, "rates"));
    self->measurements += gx_json_int(answer->body, "measurements", 0);
    self->unsteady += gx_json_int(answer->body, "unsteady", 0);
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}

static char *describe_source(gboolean is_steady)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *day = g_date_time_format(now, "%Y-%m-%d");
    const char *driver = gx_local_machine()->driver_version;
    return g_strdup_printf(
        is_steady ? _("The card’s own report and its calibration, driver %s, %s")
                  : _("The card’s own report and an unsteady calibration, driver %s, %s"),
        driver ? driver : _("unknown"), day);
}

/* Returns a new warning if the machine will not keep the calibration, or else NULL. */
static char *remember(const GxDevice *calibrated, JsonObject *profile)
{
    g_autoptr(GError) error = NULL;
    gx_local_set_device(calibrated);
    return gx_saved_calibration_save(calibrated, profile, &error)
               ? NULL
               : g_strdup_printf(_("This machine cannot remember the calibration. %s"),
                                 error->message);
}

static gboolean send_profile(const Calibration *self, GError **error)
{
    gboolean is_steady = (double)self->unsteady <= UNSTEADY_SHARE * (double)self->measurements;
    g_autoptr(GxDevice) calibrated = gx_device_copy(self->gpu);
    g_free(calibrated->rates);
    calibrated->rates = g_memdup2(&self->rates, sizeof self->rates);
    g_free(calibrated->profile_source);
    calibrated->profile_source = describe_source(is_steady);
    JsonObject *profile = gx_profile_to_json(calibrated);
    g_autofree char *warning =
        is_steady
            ? remember(calibrated, profile)
            : g_strdup_printf(_("%d of the %d measurements were unsteady, so the rates may be "
                                "wrong, and this machine will not use them. Close whatever "
                                "else uses the GPU, and calibrate it again."),
                              (int)self->unsteady, (int)self->measurements);

    g_autoptr(GxMessage) reply = gx_message_new("profile");
    json_object_set_object_member(reply->body, "profile", profile);
    gx_json_set_string(reply->body, "device", self->gpu->id);
    json_object_set_boolean_member(reply->body, "steady", is_steady);
    gx_json_set_string(reply->body, "warning", warning);
    return gx_request_reply(self->request, reply, error);
}

gboolean gx_serve_calibrate(GxRequest *request, GError **error)
{
    Calibration self = {request, choose_gpu(request, error), gx_card_rates_read(NULL)};
    if (!self.gpu || !check_idle(request, self.gpu, error))
        return FALSE;
    for (int i = 0; i < GX_N_CALIBRATION_STEPS; i++)
        if (!run_step(&self, i, error))
            return FALSE;
    const char *bad_rate = gx_card_rates_validate(&self.rates);
    if (bad_rate)
        return gx_fail(error, GX_ERROR_FAILED,
                       _("The rate “%s” could not be measured. Close whatever else uses the GPU, "
                         "and calibrate it again."),
                       bad_rate);
    return send_profile(&self, error);
}
