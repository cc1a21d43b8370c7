#include "engine/counter/loop-shortening.h"

#include <math.h>

/* With this many iterations, a thread that walks through floats covers a cache line. */
#define USUAL_ITERATIONS 32
#define FEWEST_ITERATIONS 2
#define FEWEST_EQUAL_SLOPES 4
/* A loop of that many iterations is cut after this share of the allowance. */
#define USUAL_PARTS 8
/* Cutting is less exact where data may end the loop, or the compiler has unrolled it. Such a loop
 * gets this many times the allowance. */
#define INEXACT_CUT_FACTOR 8
#define FEWEST_EVENTS_WITH_EXITS 4096

/* Returns NULL if the loop has too many tests. */
static GxLoopTest *update_test(GxLoopRun *run, int index, gint64 distance)
{
    GxLoopTest *test = &run->tests[run->tests[0].site != index && run->tests[0].site >= 0];
    if (test->site != index && test->site >= 0)
        return NULL;
    gint64 step = (gint64)((guint64)distance - (guint64)test->distance);
    test->equal_steps = test->site == index && step == test->step ? test->equal_steps + 1 : 0;
    test->step = test->site == index ? step : 0;
    test->site = index;
    test->distance = distance;
    return test;
}

/* Returns how many more iterations the test allows, or INFINITY if that is not known. */
static double count_remaining(const GxCountedCode *code, const GxLoopTest *test)
{
    if (test->site < 0 || test->step == 0 ||
        (test->equal_steps == 0 && !GX_SITE_AT(code, test->site)->has_equal_steps))
        return INFINITY;
    double steps = -(double)test->distance / (double)test->step;
    if (steps < 0)
        return INFINITY;
    return GX_SITE_AT(code, test->site)->stays_when_equal ? floor(steps) + 1 : ceil(steps);
}

static gboolean is_long(const GxLoopShortening *self, const GxCountedLoop *loop, gint64 iterations,
                        gint64 events)
{
    gint64 allowance =
        self->allowance * (loop->is_unrolled || loop->may_end_early ? INEXACT_CUT_FACTOR : 1);
    if (iterations == FEWEST_ITERATIONS)
        return events >= INEXACT_CUT_FACTOR / 2 * allowance && !loop->may_end_early;
    return events >= allowance / (iterations >= USUAL_ITERATIONS ? USUAL_PARTS : 1) &&
           (!loop->may_end_early || events >= FEWEST_EVENTS_WITH_EXITS);
}

/* Returns by how much the test's distance would differ in the iterations that the present ones
 * stand for. Only a test's first distance in each iteration of a loop shows how it moves with that
 * loop. */
static double find_shift(const GxLoopShortening *self, GxThreadLoops *loops, const GxSite *site,
                         double distance)
{
    double shift = 0;
    for (guint32 rest = site->moves_with; rest; rest &= rest - 1) {
        int depth = __builtin_ctz(rest);
        const GxLoopRun *run = &loops->runs[depth];
        GxTestMovement *movement = &loops->movements[site->moving_test * self->depths + depth];
        if (movement->first_event != run->first_event || movement->iteration > run->iterations ||
            movement->iteration == 0)
            *movement = (GxTestMovement){.first_event = run->first_event,
                                         .iteration = run->iterations,
                                         .distance = distance};
        if (movement->iteration < run->iterations) {
            double slope =
                (distance - movement->distance) / (double)(run->iterations - movement->iteration);
            gboolean is_equal = movement->equal_slopes == 0 ||
                                (movement->equal_slopes > 0 && slope == movement->slope);
            movement->equal_slopes = is_equal ? movement->equal_slopes + 1 : -1;
            movement->slope = slope;
            movement->iteration = run->iterations;
            movement->distance = distance;
        }
        if (run->last_test >= 0 && run->iterations > run->cut &&
            (site->moves_evenly >> depth & 1 || movement->equal_slopes >= FEWEST_EQUAL_SLOPES))
            shift +=
                movement->slope * ((double)(run->iterations - run->cut) - 0.5) * (run->stretch - 1);
    }
    return shift;
}

/* Returns whether the loop must end now. */
static gboolean test_exit(const GxLoopShortening *self, GxThreadLoops *loops, int site,
                          gint64 distance, gint64 events)
{
    const GxCountedCode *code = self->code;
    int index = GX_SITE_AT(code, site)->loop;
    const GxCountedLoop *loop = GX_COUNTED_LOOP_AT(code, index);
    GxLoopRun *run = &loops->runs[loop->depth];
    GxLoopDecision *decision = &self->decisions[index];
    const GxLoopTest *test = update_test(run, site, distance);
    gint64 done = run->iterations;
    gboolean is_resumed = loop->resumed >= 0 && loop->resumed == loops->left_loop;
    gboolean may_cut = done >= FEWEST_ITERATIONS && (done & (done - 1)) == 0 && loop->may_be_cut &&
                       (!loop->may_end_early || (!self->is_surveying && decision->is_surveyed));
    if (loops->left_loop == index)
        loops->left_loop = -1;
    if (!test || (!may_cut && !is_resumed))
        return FALSE;

    double own = count_remaining(code, test);
    double remaining = is_resumed && isfinite(own)
                           ? round(own - loops->left_distance / fabs((double)test->step))
                           : own;
    if (isfinite(own) && own > 0 &&
        (remaining <= 0 || (run->last_test == site && done == 2 * run->cut))) {
        loops->left_loop = index;
        loops->left_distance = own * fabs((double)test->step);
        return TRUE;
    }
    if (!may_cut || run->last_test >= 0 || !isfinite(remaining) || remaining <= (double)done)
        return FALSE;
    if (decision->cut == 0 && done > decision->passed) {
        decision->passed = done;
        decision->cut = is_long(self, loop, done, events - run->first_event) ? done : 0;
    }
    remaining = fmin(remaining, count_remaining(code, &run->tests[test == run->tests]));
    if (done == decision->cut && remaining > (double)done) {
        run->cut = done;
        run->stretch = remaining / (double)done;
        run->weight *= (float)run->stretch;
        run->last_test = site;
    }
    return FALSE;
}

gboolean gx_loop_shortening_test(const GxLoopShortening *shortening, GxThreadLoops *loops, int site,
                                 guint64 difference, gint64 events)
{
    const GxSite *place = GX_SITE_AT(shortening->code, site);
    int unused_bits = 64 - 8 * place->bytes;
    gint64 distance = (gint64)(difference << unused_bits) >> unused_bits;
    GxLoopRun *run = &loops->runs[GX_COUNTED_LOOP_AT(shortening->code, place->loop)->depth];
    gboolean is_exit = place->kind == GX_SITE_LOOP_TEST;
    double shift = place->moves_with && (!is_exit || run->iterations == 1)
                       ? find_shift(shortening, loops, place, (double)distance)
                       : 0;
    double ratio = distance != 0 ? 1 + shift / (double)distance : 1;
    if (!is_exit) {
        loops->has_reversed_condition |= ratio < 0;
        return ratio < 0;
    }
    if (ratio != 1 && !run->is_scaled) {
        run->weight *= (float)fmax(ratio, 0);
        run->is_scaled = TRUE;
    }
    return test_exit(shortening, loops, site, distance, events);
}
