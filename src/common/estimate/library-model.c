/* The recording gives a call's time as a function of the time that the recorded card's peaks allow,
 * and that function is taken to hold for any shape. For another card or type, the time is scaled by
 * the ratio of two ideal kernels' times, which come from the cards' rates. */
#include "common/estimate/library-model.h"

#include "common/device/device-rates.h"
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

/* As for a kernel: the share of L2's dirty bytes that it keeps beside what is read, and the power
 * with which the times of units that work side by side combine. */
#define DIRTY_SHARE 0.75
#define OVERLAP_POWER 4

typedef struct {
    const GxDevice *device;
    const GxCardRates *rates;
    gboolean is_warm; /* L2 has all the arrays */
} Card;

/* A kernel that has only the operation's bytes and FLOPs. */
typedef struct {
    double dram_ms, arithmetic_ms;
    double ms; /* with its launch */
} IdealKernel;

/* This and the two that follow are of one call, without the point's repeats. */
static IdealKernel find_ideal(const GxPoint *point, Card card)
{
    const GxCardRates *rates = card.rates;
    double repeats = (double)gx_point_repeats(point),
           bytes = fmax(gx_point_bytes(point), 0) / repeats,
           written =
               fmin(gx_point_array_bytes(point, gx_operation_output(point->operation)), bytes),
           kept = fmin(written, DIRTY_SHARE * rates->l2_dirty_bytes);
    double sm_ghz = (double)card.device->sm_count * rates->clock_ghz;
    double l2_ns =
        (bytes - written) /
            fmin(rates->l2_read_gbytes_per_s, sm_ghz * rates->sm_read_bytes_per_cycle) +
        written / fmin(rates->l2_write_gbytes_per_s, sm_ghz * rates->sm_write_bytes_per_cycle);
    double dram_ns = card.is_warm ? 0 : (bytes - kept) / rates->dram_copy_gbytes_per_s;
    double arithmetic_ns =
        fmax(gx_point_flops(point) / gx_device_gflops_at(card.device, rates, point->type), 0) /
        repeats;
    double busy_ns = pow(pow(dram_ns, OVERLAP_POWER) + pow(l2_ns, OVERLAP_POWER) +
                             pow(arithmetic_ns, OVERLAP_POWER),
                         1.0 / OVERLAP_POWER);
    /* It waits once for its code, and once for its first data. */
    double start_ns = 1000 * rates->launch_us + 2 * rates->dram_latency_cycles / rates->clock_ghz;
    return (IdealKernel){.dram_ms = dram_ns / 1e6,
                         .arithmetic_ms = arithmetic_ns / 1e6,
                         .ms = (start_ns + busy_ns) / 1e6};
}

static double peak_arithmetic_ms(const GxPoint *point, const GxDevice *device)
{
    return fmax(gx_point_flops(point) / gx_device_peak_gflops(device, point->type), 0) / 1e6 /
           (double)gx_point_repeats(point);
}

static double peak_ms(const GxPoint *point, const GxDevice *device)
{
    return fmax(gx_point_bytes(point) / gx_device_peak_gbytes(device) / 1e6 /
                    (double)gx_point_repeats(point),
                peak_arithmetic_ms(point, device));
}

/* Returns the time of one call on the recorded card, without its launch, interpolated on
 * logarithmic axes. Beyond the largest size, the efficiency stays the same. Returns NAN if the type
 * was not recorded. */
static double interpolate(const GxLibraryRecording *recording, const GxPoint *point,
                          double launch_ms)
{
    double peak = peak_ms(point, recording->device), below_peak = NAN, below_ms = NAN;
    GX_FOR_ALL (const GxRecordedTime, time, recording->times) {
        if (time->point.type != point->type || !(peak > 0))
            continue;
        double above_peak = peak_ms(&time->point, recording->device);
        double above_ms = fmax(time->ms - launch_ms, LEAST_MS);
        if (above_peak >= peak && isnan(below_ms))
            return above_ms;
        if (above_peak >= peak)
            return below_ms *
                   pow(above_ms / below_ms, log(peak / below_peak) / log(above_peak / below_peak));
        below_peak = above_peak;
        below_ms = above_ms;
    }
    return below_ms * peak / below_peak;
}

/* Only tensor cores can beat the peak of the ordinary ones. */
static gboolean used_tensor_cores(const GxLibraryRecording *recording, GxType type)
{
    GX_FOR_ALL (const GxRecordedTime, time, recording->times)
        if (time->point.type == type &&
            time->ms < peak_arithmetic_ms(&time->point, recording->device))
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
static double find_call_ms(const GxLibraryRecording *recording, const GxPoint *point, Card card,
                           GError **error)
{
    const char *title = gx_variant_title(point->variant);
    /* On the recorded model of card, the launch that is taken off is the one that is added again.
     */
    GxCardRates rates = gx_device_performs_like(card.device, recording->device)
                            ? *card.rates
                            : gx_device_rates(recording->device);
    GxPoint like = *point;
    double launch_ms = rates.launch_us / 1000, ms = interpolate(recording, &like, launch_ms);
    gboolean is_unlike = used_tensor_cores(recording, point->type) &&
                         !has_like_tensor_cores(card.device, recording->device, point->type);
    if (isnan(ms) || is_unlike) {
        like.type = GX_TYPE_F32;
        ms = point->variant->precision ? NAN : interpolate(recording, &like, launch_ms);
    }

    if (point->memory == GX_MEMORY_MAPPED && point->operation->rate_is_in_flops) {
        g_set_error(error, GX_ERROR, GX_ERROR_UNAVAILABLE,
                    _("It is not known how often %s would read each element across the bus."),
                    title);
        return NAN;
    }
    if (!(ms > 0)) {
        g_set_error(error, GX_ERROR, GX_ERROR_UNAVAILABLE,
                    _("%s was not recorded on a card like the %s."), title,
                    gx_device_card(card.device));
        return NAN;
    }
    double ratio = find_ideal(point, card).ms /
                   find_ideal(&like, (Card){.device = recording->device, .rates = &rates}).ms;
    return fmax((ms + launch_ms) * ratio - card.rates->launch_us / 1000, LEAST_MS);
}

GxEstimate *gx_library_model_estimate(const GxLibraryRecording *recording,
                                      const GxVariantConditions *conditions, GError **error)
{
    const GxPoint *point = conditions->point;
    const GxDevice *device = conditions->device;
    double repeats = (double)gx_point_repeats(point);
    gboolean is_recorded_card = gx_device_performs_like(device, recording->device);
    /* The recording was made with an empty L2. */
    gboolean may_find_l2_warm = (conditions->warm_cache || repeats > 1) &&
                                gx_point_footprint(point) <= conditions->rates->l2_usable_bytes;
    Card card = {.device = device,
                 .rates = conditions->rates,
                 .is_warm = may_find_l2_warm && !is_recorded_card};
    double ms = repeats * find_call_ms(recording, point, card, error);
    if (isnan(ms))
        return NULL;

    IdealKernel ideal = find_ideal(point, card);
    double factor =
        is_recorded_card ? recorded_uncertainty(recording, point) : TRANSFERRED_UNCERTAINTY;
    GxEstimate *estimate = gx_estimate_new();
    estimate->method = is_recorded_card ? GX_METHOD_RECORDING : GX_METHOD_EFFICIENCY;
    estimate->is_calibrated = conditions->rates->is_calibrated;
    estimate->terms[GX_TERM_DRAM] = fmin(repeats * ideal.dram_ms, ms);
    estimate->terms[GX_TERM_ARITHMETIC] = fmin(repeats * ideal.arithmetic_ms, ms);
    estimate->ms = ms;
    if (point->memory == GX_MEMORY_MAPPED) {
        move_to_bus(estimate, point, conditions->rates);
        factor = TRANSFERRED_UNCERTAINTY;
    }

    estimate->low_ms =
        estimate->ms / (may_find_l2_warm ? fmax(factor, TRANSFERRED_UNCERTAINTY) : factor);
    estimate->high_ms = estimate->ms * (has_uneven_size(point) ? UNEVEN_SLOWDOWN : factor);
    gx_variant_model_add_launches(estimate, conditions->rates, repeats);
    gx_bus_model_add_copies(estimate, point, conditions->rates);
    return estimate;
}
