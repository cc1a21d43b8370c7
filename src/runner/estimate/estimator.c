#include "runner/estimate/estimator.h"

#include "common/cxx/diagnostic.h"
#include "common/device/device-rates.h"
#include "common/device/warp.h"
#include "common/job/launch-config.h"
#include "common/plan/run-limits.h"
#include "common/util/error.h"
#include "runner/build/build-point.h"
#include "runner/build/point-source.h"
#include "runner/cu-file/ptx-listing.h"
#include "runner/estimate/count-point.h"
#include "runner/estimate/library-estimate.h"
#include "runner/machine/local-machine.h"
#include "worker/count-workload.h"
#include "worker/execute/loaded-variant.h"

#include <glib/gi18n.h>
#include <math.h>

/* What the emulator takes on a laptop's two cores: for a lane's memory access or instruction, for a
 * lane's barrier or shuffle, and to fill and check a byte of the arrays. */
#define EMULATED_STEP_NS 0.1
#define EMULATED_SWITCH_NS 8
#define EMULATED_BYTE_NS 1

/* A kernel's source with one set of macros, compiled for the counter and for one card. */
typedef struct {
    GMutex mutex; /* held while it is compiled, or its members are used */
    gboolean is_compiled;
    GxCompiledCode *counted;
    GError *error;           /* why `counted` is NULL */
    GxCompiledCode *listing; /* NVRTC's, whose log has the registers; or NULL */
} Kernel;

struct GxEstimator {
    GMutex mutex;
    GHashTable *kernels; /* key_of() → Kernel */
};

void gx_point_estimate_clear(GxPointEstimate *outcome)
{
    g_clear_pointer(&outcome->estimate, gx_estimate_unref);
    g_clear_pointer(&outcome->reason, g_free);
}

static void free_kernel(gpointer data)
{
    Kernel *kernel = data;
    g_mutex_clear(&kernel->mutex);
    g_clear_pointer(&kernel->counted, gx_compiled_code_free);
    g_clear_pointer(&kernel->listing, gx_compiled_code_free);
    g_clear_error(&kernel->error);
    g_free(kernel);
}

GxEstimator *gx_estimator_new(void)
{
    GxEstimator *estimator = g_new0(GxEstimator, 1);
    g_mutex_init(&estimator->mutex);
    estimator->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_kernel);
    return estimator;
}

void gx_estimator_free(GxEstimator *estimator)
{
    g_hash_table_unref(estimator->kernels);
    g_mutex_clear(&estimator->mutex);
    g_free(estimator);
}

/* Compiling a user's file also checks its launch, so there the block is part of the key. */
static char *key_of(const GxPoint *point)
{
    gboolean is_built_in = point->operation->origin == GX_ORIGIN_BUILT_IN;
    g_auto(GStrv) defines = is_built_in ? gx_point_source_defines(point) : NULL;
    g_autofree char *macros = defines ? g_strjoinv("\n", defines) : g_strdup("");
    return g_strdup_printf(
        "%p %d %s %s %s", (const void *)point->variant, point->type, point->device,
        point->variant->is_user_code ? gx_format_launch(&point->block).text : "", macros);
}

static Kernel *find_kernel(GxEstimator *self, const GxPoint *point)
{
    g_autofree char *key = key_of(point);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    Kernel *kernel = g_hash_table_lookup(self->kernels, key);
    if (!kernel) {
        kernel = g_new0(Kernel, 1);
        g_mutex_init(&kernel->mutex);
        g_hash_table_insert(self->kernels, g_steal_pointer(&key), kernel);
    }
    return kernel;
}

typedef struct {
    const GxRequest *request;
    const GxPoint *point;
} Listing;

static gpointer compile_listing(gpointer data)
{
    const Listing *listing = data;
    g_autoptr(GError) error = NULL;
    return gx_build_point(listing->point, listing->request->job, GX_COMPILE_RESOURCES,
                          listing->request->cancellable, &error);
}

/* Returns a copy of the code for the counter, or NULL with an error. It is a copy because
 * JSON-GLib's reference counts are not safe between threads. */
static GxCompiledCode *compile(Kernel *kernel, const GxRequest *request, const GxPoint *point,
                               GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kernel->mutex);
    if (!kernel->is_compiled) {
        GThread *nvrtc =
            g_thread_new("nvrtc", compile_listing, &(Listing){.request = request, .point = point});
        kernel->counted = gx_build_point(point, request->job, GX_COMPILE_COUNT,
                                         request->cancellable, &kernel->error);
        kernel->listing = g_thread_join(nvrtc);
        kernel->is_compiled = TRUE;
    }
    if (!kernel->counted) {
        g_propagate_error(error, g_error_copy(kernel->error));
        return NULL;
    }
    return gx_compiled_code_copy(kernel->counted);
}

/* A kernel that has run into the timeout is not counted again for its other points. */
static GxWorkload *count(Kernel *kernel, const GxRequest *request, const GxPoint *point,
                         GError **error)
{
    g_autoptr(GxCompiledCode) code = compile(kernel, request, point, error);
    if (!code)
        return NULL;
    g_autoptr(GError) cause = NULL;
    gint64 deadline_us = g_get_monotonic_time() + (gint64)GX_COUNT_TIMEOUT_S * G_USEC_PER_SEC;
    GxWorkload *workload = gx_count_point(request, point, code, &cause);
    if (workload)
        return workload;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kernel->mutex);
    if (kernel->counted && g_get_monotonic_time() >= deadline_us) {
        g_clear_pointer(&kernel->counted, gx_compiled_code_free);
        kernel->error = g_error_copy(cause);
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* Returns a list with the registers of each launch, or 0 where they are not known. Also sets the
 * launches' spilled bytes. */
static gint64 *list_registers(Kernel *kernel, const GxPoint *point, const GxWorkload *workload,
                              gint64 typed)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kernel->mutex);
    gint64 *registers = g_new0(gint64, workload->launches->len);
    for (guint i = 0; i < workload->launches->len; i++) {
        GxLaunchCounts *counts = workload->launches->pdata[i];
        const char *entry = point->variant->entries ? counts->kernel : point->operation->entry;
        g_autoptr(JsonObject) resources = json_object_new();
        if (kernel->listing)
            gx_ptx_listing_write_resources(
                kernel->listing->log, gx_compiled_code_symbol(kernel->listing, entry), resources);
        registers[i] = typed > 0 ? typed : gx_json_int(resources, "registers", 0);
        counts->spilled_bytes = gx_json_int(resources, "spill_store_bytes", 0);
    }
    return registers;
}

static double emulation_ms(const GxWorkload *workload, const GxPoint *point)
{
    double ns = EMULATED_BYTE_NS * gx_point_footprint(point);
    GX_FOR_ALL (const GxWorkloadStep, step, workload->steps) {
        if (step->kind != GX_STEP_LAUNCH)
            continue;
        const GxLaunchCounts *counts = workload->launches->pdata[step->launch];
        double sums[GX_N_COUNTS], lanes = fmin(gx_shape_volume(&counts->block), GX_WARP);
        gx_launch_counts_sum(counts, sums);
        double steps = sums[GX_COUNT_REQUESTS];
        for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
            steps += sums[kind];
        ns += (double)step->times * gx_shape_volume(&counts->grid) * lanes *
              (EMULATED_STEP_NS * steps +
               EMULATED_SWITCH_NS * (sums[GX_COUNT_BARRIERS] + sums[GX_COUNT_SHUFFLES]));
    }
    return ns / 1e6;
}

static GxPointEstimate estimate_kernel(GxEstimator *self, const GxRequest *request,
                                       GxVariantConditions conditions, gint64 typed, GError **error)
{
    const GxPoint *point = conditions.point;
    Kernel *kernel = find_kernel(self, point);
    g_autoptr(GxWorkload) workload = count(kernel, request, point, error);
    if (!workload)
        return (GxPointEstimate){0};

    g_autofree gint64 *registers = list_registers(kernel, point, workload, typed);
    conditions.registers = registers;
    GxEstimate *estimate = gx_variant_model_estimate(workload, &conditions);
    if (!estimate)
        g_set_error(error, GX_ERROR, GX_ERROR_FAILED,
                    _("A block needs more registers or shared memory than an SM of the %s has."),
                    gx_device_card(conditions.device));
    return (GxPointEstimate){.estimate = estimate, .emulation_ms = emulation_ms(workload, point)};
}

/* Such a variant is one copy of its output's bytes, so there is nothing to count. */
static GxEstimate *estimate_copy(const GxVariantConditions *conditions)
{
    const GxPoint *point = conditions->point;
    g_autoptr(GxWorkload) workload = gx_workload_new();
    gx_workload_add_step(
        workload, (GxWorkloadStep){
                      .kind = point->variant->uploads ? GX_STEP_UPLOAD : GX_STEP_DOWNLOAD,
                      .times = 1,
                      .bytes = gx_point_array_bytes(point, gx_operation_output(point->operation))});
    return gx_variant_model_estimate(workload, conditions);
}

/* Fails if the card would not run the point, or would not compute all of it. */
static gboolean check_card_runs(const GxPoint *point, const GxDevice *device, GError **error)
{
    GxPoint on_card = *point;
    on_card.processor = GX_PROCESSOR_GPU;
    if (!gx_variant_check_available(&on_card, error) ||
        !gx_run_limits_check_card_memory(point, device, error))
        return FALSE;
    /* A user's kernel is still counted, since its run may show that it is right. */
    gboolean is_too_small = !point->variant->is_user_code && gx_launch_is_too_small(point);
    return !is_too_small || gx_refuse(error, _("The grid does not reach every element."));
}

GxPointEstimate gx_estimator_estimate(GxEstimator *estimator, const GxRequest *request,
                                      const GxPoint *point, gint64 registers)
{
    g_autoptr(GError) error = NULL;
    const GxDevice *device = gx_local_device(point->device);
    if (!check_card_runs(point, device, &error))
        return (GxPointEstimate){.reason = g_strdup(error->message)};

    GxCardRates rates = gx_device_rates(device);
    GxVariantConditions conditions = {.device = device,
                                      .rates = &rates,
                                      .point = point,
                                      .warm_cache = request->job->warm_cache,
                                      .traps = request->job->traps};
    GxPointEstimate outcome = {0};
    if (point->variant->kind == GX_VARIANT_LIBRARY)
        outcome.estimate = gx_library_estimate(&conditions, &error);
    else if (point->variant->kind == GX_VARIANT_COPY)
        outcome.estimate = estimate_copy(&conditions);
    else
        outcome = estimate_kernel(estimator, request, conditions, registers, &error);

    if (!outcome.estimate) {
        gx_diagnostics_keep_first_error(error);
        outcome.reason = g_strdup(error->message);
    } else if (!isfinite(outcome.estimate->high_ms)) {
        gx_point_estimate_clear(&outcome);
        outcome.reason =
            g_strdup_printf(_("Too little is known about the %s."), gx_device_card(device));
    }
    return outcome;
}
