#include "engine/counter/thread-survey.h"

#include "common/util/for-each.h"

#include <math.h>

#define FIRST_THREADS 16
#define MAX_THREADS 2048
#define MIN_VISITORS 12
/* Long threads are surveyed beyond the budget, up to this many, or this many times the budget. */
#define ENOUGH_THREADS 128
#define MOST_BUDGETS 16
/* A loop that its data ends sooner than this, on average, is run in full in the blocks too. */
#define MIN_OPEN_ITERATIONS 32
/* Work that differs by less than this share is taken for the same. */
#define SAME_WORK 0.1

typedef struct {
    double work;
    guint index;
} Sample;

/* Returns the fraction of a multiple of an irrational number, as a position below `count`. */
static guint64 spread(guint index, double step, guint64 count)
{
    return (guint64)(fmod(0.5 + (index + 1) * step, 1) * (double)count);
}

GxShape gx_spread_block(const GxShape *grid, guint index)
{
    /* The golden ratio, and its counterparts for two and three dimensions. */
    static const double ratios[] = {1, 1.6180339887498949, 1.3247179572447460, 1.2207440846057595};
    double ratio = ratios[(grid->n[0] > 1) + (grid->n[1] > 1) + (grid->n[2] > 1)], step = 1;
    GxShape block = {.rank = 3};
    for (int axis = 0; axis < 3; axis++) {
        step /= grid->n[axis] > 1 ? ratio : 1;
        block.n[axis] = spread(index, step, grid->n[axis]);
    }
    return block;
}

/* Returns the thread's work. */
static double add_thread(GxThreadSurvey *self, const GxCountedCode *code, const guint64 *events,
                         guint *last_visitors)
{
    double weight = 1, work = 0;
    self->threads++;
    for (; *events != GX_END_EVENT; events++) {
        int index = code->site_of_rank[gx_event_rank(*events)];
        const GxSite *site = GX_SITE_AT(code, index);
        weight = site->kind == GX_SITE_BLOCK ? gx_event_weight(*events) : weight;
        work += weight * site->size;
        self->runs[index] += weight;
        self->visitors[index] += last_visitors[index] != self->threads;
        last_visitors[index] = self->threads;
    }
    return work;
}

static int compare_work(gconstpointer first, gconstpointer second)
{
    const Sample *a = first, *b = second;
    return (a->work > b->work) - (a->work < b->work);
}

static gboolean are_alike(const GArray *samples)
{
    double least = INFINITY, most = 0;
    GX_FOR_ALL (const Sample, sample, samples) {
        least = fmin(least, sample->work);
        most = fmax(most, sample->work);
    }
    return most - least <= SAME_WORK * most;
}

static void summarise(GxThreadSurvey *self, GArray *samples, const GxShape *grid)
{
    double sum = 0, squares = 0, so_far = 0, count = samples->len;
    g_array_sort(samples, compare_work);
    GX_FOR_ALL (const Sample, sample, samples) {
        sum += sample->work;
        squares += sample->work * sample->work;
    }
    GX_FOR_ALL (const Sample, sample, samples) {
        if (so_far <= sum / 2)
            self->typical = gx_spread_block(grid, sample->index);
        so_far += sample->work;
        self->longest = sample->work * count / sum;
    }
    self->error = sqrt(fmax(squares * count / (sum * sum) - 1, 0) / count);
}

gboolean gx_thread_survey_run(GxThreadSurvey *survey, GxThreadLogs *logs, const GxCountedCode *code,
                              const GxShape *grid, guint threads, gint64 budget, GError **error)
{
    *survey = (GxThreadSurvey){.runs = g_new0(double, code->sites->len),
                               .visitors = g_new0(guint, code->sites->len)};
    g_autofree guint *last_visitors = g_new0(guint, code->sites->len);
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    gint64 start = gx_thread_logs_effort(logs);
    for (guint i = 0; i < MAX_THREADS; i++) {
        gint64 spent = gx_thread_logs_effort(logs) - start;
        if (i >= FIRST_THREADS && spent >= budget * (i < ENOUGH_THREADS ? MOST_BUDGETS : 1))
            break;
        GxShape block = gx_spread_block(grid, i);
        if (!gx_thread_logs_run(logs, &block, (int)spread(i, G_SQRT2, threads), error))
            return FALSE;
        Sample sample = {add_thread(survey, code, gx_thread_logs_events(logs, 0), last_visitors),
                         i};
        g_array_append_val(samples, sample);
        if (samples->len == FIRST_THREADS && are_alike(samples))
            break;
    }
    for (guint i = 0; i < code->loops->len; i++) {
        const GxCountedLoop *loop = GX_COUNTED_LOOP_AT(code, i);
        if (loop->may_end_early && loop->first_site <= loop->last_site &&
            survey->visitors[loop->first_site] >= MIN_VISITORS &&
            survey->runs[loop->first_site] >
                MIN_OPEN_ITERATIONS * (double)survey->visitors[loop->first_site]) {
            gx_thread_logs_note_surveyed(logs, (int)i);
            survey->is_needed = TRUE;
        }
    }
    if (!survey->is_needed && are_alike(samples)) {
        survey->threads = 0;
        return TRUE;
    }
    summarise(survey, samples, grid);
    return TRUE;
}

void gx_thread_survey_apply(const GxThreadSurvey *survey, GxWorkTotals *totals, double threads)
{
    for (guint i = 0; survey->threads > 0 && i < totals->code->sites->len; i++) {
        GxSiteTotals *site = &totals->sites[i];
        if (survey->visitors[i] >= MIN_VISITORS && site->lanes > 0)
            site->scale =
                survey->runs[i] / survey->threads / (site->lanes / totals->blocks / threads);
    }
}

void gx_thread_survey_clear(GxThreadSurvey *survey)
{
    g_clear_pointer(&survey->runs, g_free);
    g_clear_pointer(&survey->visitors, g_free);
}
