#include "worker/measure/sampling.h"

#include <math.h>

#define MAX_SAMPLES 500
#define STEADY_SAMPLES 10
#define STEADY_ERROR 0.005
/* Times of at least LONG_MS should agree within 2% from run to run, even where the samples fall
 * into two groups and their median is less certain than the quartiles suggest. So they get a
 * tighter limit. */
#define LONG_MS 0.1
#define STEADY_ERROR_WHEN_LONG 0.002
/* Sampling lasts at least this share of the budget. Samples that follow each other closely can
 * agree only because the clock speeds are briefly the same. */
#define STEADY_SHARE_OF_BUDGET 0.01
#define NOISY_SAMPLES 5
#define NOISY_SHARE_OF_BUDGET 0.05
/* Quartiles this far apart mean that something else is running, which is worth waiting out. */
#define DISTURBED_SPREAD 0.2
#define DISTURBED_MS 250
/* Spoilt samples are taken again for half the budget, and for at least this long. Fewer attempts
 * than LEAST_ATTEMPTS may take four times as long. */
#define LEAST_PATIENCE_MS 100
#define LEAST_ATTEMPTS 3
/* Threads that have just got their CPUs back find the caches cold, and can be twice as slow without
 * waiting. So after a delayed sample, this much work is done before samples count again. */
#define SETTLING_MS 2
/* Where samples were dropped, those that count must together be this long, or there is no time. */
#define LEAST_COUNTED_MS 1

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double *sorted, guint count, double share)
{
    double position = share * (count - 1);
    guint below = (guint)position, above = MIN(below + 1, count - 1);
    return MIN(sorted[below] + (position - below) * (sorted[above] - sorted[below]), sorted[above]);
}

GxTiming gx_timing_of(double *samples, guint count)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return (GxTiming){quantile(samples, count, 0.5), quantile(samples, count, 0.25),
                      quantile(samples, count, 0.75), count};
}

gboolean gx_timing_is_enough(const GxTiming *timing, double elapsed_ms, double budget_ms)
{
    /* The median's standard error, for normal noise with these quartiles. */
    double samples = (double)timing->samples;
    double error = 0.93 * (timing->q3 - timing->q1) / sqrt(samples);
    double allowed = timing->median < LONG_MS ? STEADY_ERROR : STEADY_ERROR_WHEN_LONG;
    gboolean steady = samples >= STEADY_SAMPLES && error <= allowed * timing->median &&
                      elapsed_ms >= STEADY_SHARE_OF_BUDGET * budget_ms;
    gboolean disturbed = timing->q3 - timing->q1 > DISTURBED_SPREAD * timing->median;
    gboolean given_up = samples >= NOISY_SAMPLES &&
                        elapsed_ms >= MAX(NOISY_SHARE_OF_BUDGET * budget_ms,
                                          disturbed ? MIN(DISTURBED_MS, budget_ms / 4) : 0);
    gboolean next_would_overrun = elapsed_ms + elapsed_ms / samples > budget_ms;
    return steady || given_up || next_would_overrun || samples >= MAX_SAMPLES;
}

static gboolean has_retried_enough(guint attempts, guint n_usable, double elapsed_ms,
                                   double budget_ms)
{
    double patience_ms = MAX(budget_ms / 2, LEAST_PATIENCE_MS);
    return n_usable < attempts &&
           elapsed_ms >= (n_usable > 0 || attempts >= LEAST_ATTEMPTS ? 1 : 4) * patience_ms;
}

typedef struct {
    double usable[MAX_SAMPLES], clean[MAX_SAMPLES];
    guint attempts, n_usable, n_clean;
    double unsettled_ms; /* the work that is still to be done before samples count again */
    double counted_ms;   /* the work in the usable samples */
} Samples;

static void add_sample(Samples *samples, const GxSample *sample)
{
    double work_ms = sample->ms * (1 + sample->extra_calls);
    if (!gx_sample_is_usable(sample)) {
        /* The first samples, too, may have fallen into a short gap between other programs. */
        if (samples->n_usable == samples->attempts && samples->counted_ms < SETTLING_MS)
            samples->counted_ms = samples->n_usable = samples->n_clean = 0;
        samples->unsettled_ms = SETTLING_MS;
    } else if ((samples->unsettled_ms -= work_ms) <= 0) {
        samples->usable[samples->n_usable++] = sample->ms;
        samples->counted_ms += work_ms;
        if (gx_sample_is_clean(sample))
            samples->clean[samples->n_clean++] = sample->ms;
    }
    samples->attempts++;
}

/* Whether enough samples count for a time to be given. */
static gboolean has_time(const Samples *samples)
{
    return samples->n_usable == samples->attempts || samples->n_usable == MAX_SAMPLES ||
           samples->counted_ms >= LEAST_COUNTED_MS;
}

gboolean gx_sample_until_steady(GxSampleFunc take_sample, gpointer data, double budget_ms,
                                GxTiming *timing, GError **error)
{
    Samples samples = {0};
    double start = gx_now_ms();
    *timing = (GxTiming){.median = NAN, .q1 = NAN, .q3 = NAN};
    for (gboolean is_done = FALSE; !is_done;) {
        GxSample sample = {0};
        if (!take_sample(data, &sample, error))
            return FALSE;
        double elapsed_ms = gx_now_ms() - start;
        add_sample(&samples, &sample);
        *timing = has_time(&samples) ? gx_timing_of(samples.usable, samples.n_usable)
                                     : (GxTiming){.median = NAN, .q1 = NAN, .q3 = NAN};
        is_done = (timing->samples > 0 && gx_timing_is_enough(timing, elapsed_ms, budget_ms)) ||
                  has_retried_enough(samples.attempts, samples.n_usable, elapsed_ms, budget_ms);
    }
    if (timing->samples > 0 && samples.n_clean >= NOISY_SAMPLES)
        *timing = gx_timing_of(samples.clean, samples.n_clean);
    return TRUE;
}
