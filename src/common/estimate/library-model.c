/* A call's ideal time is what the card's peak rates allow. The recording gives the real time as a
 * function of the ideal time, and that function is taken to hold for any shape and any card. */
#include "common/estimate/library-model.h"

#include "common/device/profile.h"
#include "common/estimate/bus-model.h"
#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

/* The factors by which the time may be off: for a point that was recorded; for another size; and
 * for another card, type, shape or parameter. */
#define RECORDED_UNCERTAINTY 1.1
#define INTERPOLATED_UNCERTAINTY 1.5
#define TRANSFERRED_UNCERTAINTY 1.8
/* A method that is meant for powers of two may be this much slower at other sizes; and so may
 * tensor cores, at sizes that their tiles do not divide. */
#define UNEVEN_SLOWDOWN 4
#define TENSOR_TILE 16
/* Even the shortest call does something after its launch. */
#define LEAST_MS 1e-4

/* These three are of one call, without the point's repeats. */
static double memory_ms(const GxPoint *point, const GxDevice *device)
{
    return fmax(gx_point_bytes(point) / gx_device_peak_gbytes(device), 0) / 1e6 /
           (double)gx_point_repeats(point);
}

static double arithmetic_ms(const GxPoint *point, const GxDevice *device)
{
    return fmax(gx_point_flops(point) / gx_device_peak_gflops(device, point->type), 0) / 1e6 /
           (double)gx_point_repeats(point);
}

static double ideal_ms(const GxPoint *point, const GxDevice *device)
{
    return fmax(memory_ms(point, device), arithmetic_ms(point, device));
}

static double call_ms(const GxLibraryRecording *recording, const GxRecordedTime *time)
{
    return fmax(time->ms - recording->launch_us / 1000, LEAST_MS);
}

/* Returns the recorded time for this ideal time, interpolated on logarithmic axes. Beyond the
 * largest size, the efficiency stays the same. Returns NAN if the type was not recorded. */
static double interpolate(const GxLibraryRecording *recording, GxType type, double ideal)
{
    double below_ideal = NAN, below_ms = NAN;
    GX_FOR_ALL (const GxRecordedTime, time, recording->times) {
        if (time->point.type != type)
            continue;
        double above_ideal = ideal_ms(&time->point, recording->device);
        double above_ms = call_ms(recording, time);
        if (above_ideal >= ideal && isnan(below_ms))
            return above_ms;
        if (above_ideal >= ideal)
            return below_ms * pow(above_ms / below_ms,
                                  log(ideal / below_ideal) / log(above_ideal / below_ideal));
        below_ideal = above_ideal;
        below_ms = above_ms;
    }
    return below_ms * ideal / below_ideal;
}

/* Only tensor cores can beat the peak of the ordinary ones. */
static gboolean used_tensor_cores(const GxLibraryRecording *recording, GxType type)
{
    GX_FOR_ALL (const GxRecordedTime, time, recording->times)
        if (time->point.type == type &&
            call_ms(recording, time) < arithmetic_ms(&time->point, recording->device))
            return TRUE;
    return FALSE;
}

/* Since Ampere, the cards with full-speed doubles have tensor cores for them, at twice that
 * speed. */
static gboolean has_like_tensor_cores(const GxDevice *device, const GxDevice *recorded, GxType type)
{
    if (gx_type_is_double(type))
        return device->major >= 8 && device->f32_to_f64_ratio == recorded->f32_to_f64_ratio;
    return gx_device_capability(device) == gx_device_capability(recorded);
}

static double recorded_uncertainty(const GxLibraryRecording *recording, const GxPoint *point)
{
    double factor = TRANSFERRED_UNCERTAINTY;
    gboolean is_even = TRUE;
    for (guint i = 1; i < point->size.rank; i++)
        is_even &= point->size.n[i] == point->size.n[0];
    GxPoint once = *point;
    int repeat = gx_operation_role(point->operation, GX_ROLE_REPEAT);
    if (repeat >= 0)
        once.values[repeat].number = 1;
    GX_FOR_ALL (const GxRecordedTime, time, recording->times) {
        guint aspects = gx_point_compare(&time->point, &once) & GX_ASPECTS_OF_PROBLEM;
        if (aspects == 0)
            return RECORDED_UNCERTAINTY;
        if (aspects == GX_ASPECT_SIZE && is_even)
            factor = INTERPOLATED_UNCERTAINTY;
    }
    return factor;
}

static gboolean has_uneven_size(const GxPoint *point)
{
    for (guint i = 0; i < point->size.rank; i++) {
        guint64 n = point->size.n[i];
        if ((point->operation->needs_powers_of_two && (n & (n - 1)) != 0) ||
            (point->variant->precision && n % TENSOR_TILE != 0))
            return TRUE;
    }
    return FALSE;
}

/* Replaces the time by that of one pass over the arrays, across the bus. */
static void move_to_bus(GxEstimate *estimate, const GxPoint *point, const GxCardRates *rates)
{
    double written = gx_point_array_bytes(point, gx_operation_output(point->operation)) *
                     (double)gx_point_repeats(point);
    double ms = gx_bus_model_mapped_ms(rates, gx_point_bytes(point) - written, written);
    estimate->terms[GX_TERM_DRAM] = 0;
    estimate->terms[GX_TERM_BUS] = ms;
    estimate->ms = hypot(estimate->ms, ms);
}

/* Returns the time of one call without its launch, or NAN with an error. */
static double find_call_ms(const GxLibraryRecording *recording, const GxPoint *point,
                           const GxDevice *device, GError **error)
{
    const char *title = gx_variant_title(point->variant);
    double ideal = ideal_ms(point, device), ms = interpolate(recording, point->type, ideal);
    gboolean is_unlike = used_tensor_cores(recording, point->type) &&
                         !has_like_tensor_cores(device, recording->device, point->type);
    if (isnan(ms) || is_unlike)
        ms = point->variant->precision ? NAN : interpolate(recording, GX_TYPE_F32, ideal);

    if (point->memory == GX_MEMORY_MAPPED && point->operation->rate_is_in_flops) {
        g_set_error(error, GX_ERROR, GX_ERROR_UNAVAILABLE,
                    _("It is not known how often %s would read each element across the bus."),
                    title);
        return NAN;
    }
    if (!(ideal > 0 && ms > 0)) {
        g_set_error(error, GX_ERROR, GX_ERROR_UNAVAILABLE,
                    _("%s was not recorded on a card like the %s."), title, gx_device_card(device));
        return NAN;
    }
    return ms;
}

GxEstimate *gx_library_model_estimate(const GxLibraryRecording *recording,
                                      const GxVariantConditions *conditions, GError **error)
{
    const GxPoint *point = conditions->point;
    const GxDevice *device = conditions->device;
    double repeats = (double)gx_point_repeats(point);
    double ms = repeats * find_call_ms(recording, point, device, error);
    if (isnan(ms))
        return NULL;

    gboolean is_recorded_card = gx_profile_describes(device, recording->device);
    double factor =
        is_recorded_card ? recorded_uncertainty(recording, point) : TRANSFERRED_UNCERTAINTY;
    GxEstimate *estimate = gx_estimate_new();
    estimate->method = is_recorded_card ? GX_METHOD_RECORDING : GX_METHOD_EFFICIENCY;
    estimate->is_calibrated = conditions->rates->is_calibrated;
    estimate->terms[GX_TERM_DRAM] = fmin(repeats * memory_ms(point, device), ms);
    estimate->terms[GX_TERM_ARITHMETIC] = fmin(repeats * arithmetic_ms(point, device), ms);
    estimate->ms = ms;
    if (point->memory == GX_MEMORY_MAPPED) {
        move_to_bus(estimate, point, conditions->rates);
        factor = TRANSFERRED_UNCERTAINTY;
    }

    /* The recording was made with an empty L2. */
    gboolean may_find_l2_warm = (conditions->warm_cache || repeats > 1) &&
                                gx_point_footprint(point) <= conditions->rates->l2_usable_bytes;
    estimate->low_ms =
        estimate->ms / (may_find_l2_warm ? fmax(factor, TRANSFERRED_UNCERTAINTY) : factor);
    estimate->high_ms = estimate->ms * (has_uneven_size(point) ? UNEVEN_SLOWDOWN : factor);
    gx_variant_model_add_launches(estimate, conditions->rates, repeats);
    gx_bus_model_add_copies(estimate, point, conditions->rates);
    return estimate;
}
