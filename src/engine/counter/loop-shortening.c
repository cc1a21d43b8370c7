#include "engine/counter/loop-shortening.h"

#include <math.h>

/* With this many iterations, a thread that walks through floats covers a cache line. */
#define USUAL_ITERATIONS 32
#define FEWEST_ITERATIONS 2
/* A loop of that many iterations is cut after this share of the allowance. */
#define USUAL_PARTS 8
/* Cutting is less exact where data may end the loop, or the compiler has unrolled it. */
#define RELUCTANCE 8
#define FEWEST_EVENTS_WITH_EXITS 4096

/* Returns NULL if the loop has too many tests. */
static GxLoopTest *update_test(GxLoopRun *run, int index, const GxSite *site, guint64 difference)
{
    GxLoopTest *test = &run->tests[run->tests[0].site != index && run->tests[0].site >= 0];
    if (test->site != index && test->site >= 0)
        return NULL;
    int unused_bits = 64 - 8 * site->bytes;
    gint64 distance = (gint64)(difference << unused_bits) >> unused_bits;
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
        self->allowance * (loop->is_unrolled || !loop->has_one_exit ? RELUCTANCE : 1);
    if (iterations == FEWEST_ITERATIONS)
        return events >= RELUCTANCE / 2 * allowance && loop->has_one_exit;
    return events >= allowance / (iterations >= USUAL_ITERATIONS ? USUAL_PARTS : 1) &&
           (loop->has_one_exit || events >= FEWEST_EVENTS_WITH_EXITS);
}

gboolean gx_loop_shortening_test(const GxLoopShortening *shortening, GxLoopRun *run, int site,
                                 guint64 difference, gint64 events)
{
    const GxCountedCode *code = shortening->code;
    const GxSite *place = GX_SITE_AT(code, site);
    const GxLoopTest *test = update_test(run, site, place, difference);
    GxLoopDecision *decision = &shortening->decisions[place->loop];
    gint64 done = run->iterations;
    if (!test || done < FEWEST_ITERATIONS || (done & (done - 1)) != 0)
        return FALSE;

    double remaining = count_remaining(code, test);
    if (run->last_test >= 0)
        return run->last_test == site && done == 2 * decision->cut && remaining > 0 &&
               isfinite(remaining);
    if (!isfinite(remaining) || remaining <= (double)done)
        return FALSE;
    if (decision->cut == 0 && done > decision->passed) {
        decision->passed = done;
        if (is_long(shortening, GX_COUNTED_LOOP_AT(code, place->loop), done,
                    events - run->first_event))
            decision->cut = done;
    }
    remaining = fmin(remaining, count_remaining(code, &run->tests[test == run->tests]));
    if (done == decision->cut && remaining > (double)done) {
        run->weight *= (float)(remaining / (double)done);
        run->last_test = site;
    }
    return FALSE;
}
