/* Cuts long loops short. Once a thread has made K iterations of a loop whose counter moves by equal
 * steps, the number that remain is known. The thread then makes only K more, each with a weight
 * that stands for several. The first K have the accesses that happen only once.
 *
 * K is the same for all the threads of a launch, so that they still meet at barriers.
 *
 * The K iterations stand for evenly spaced ones of the remainder. So a condition on the counter
 * gets the outcome that it would have there, and an inner loop whose length follows the counter
 * gets the weight of its length there. A later loop that goes on from the same counter leaves out
 * what was skipped. */
#pragma once

#include "engine/counter/code/counted-code.h"

/* What a launch's threads have decided about one loop. */
typedef struct {
    gint64 cut;           /* K, or 0 */
    gboolean is_surveyed; /* single threads have shown how early its data ends it */
    gint64 passed;        /* the most iterations that a thread has made before that was decided */
} GxLoopDecision;

typedef struct {
    int site;
    int equal_steps;
    gint64 distance, step; /* between the two integers that it compares, and its last change */
} GxLoopTest;

/* One thread's run through one loop. */
typedef struct {
    gint64 iterations; /* that have begun */
    gint64 first_event;
    float weight;   /* with that of the loops around it */
    double stretch; /* the iterations that each stands for, once the loop has been cut */
    gint64 cut;
    gboolean is_scaled; /* by the length that it has in a later iteration of a loop around it */
    int last_test;      /* the site that will end the loop early, or -1 */
    GxLoopTest tests[2];
} GxLoopRun;

static inline void gx_loop_run_begin(GxLoopRun *run, float weight, gint64 events)
{
    *run = (GxLoopRun){.iterations = 1,
                       .first_event = events,
                       .weight = weight,
                       .last_test = -1,
                       .tests = {{.site = -1}, {.site = -1}}};
}

/* How a test has moved with one loop's counter, in one thread. */
typedef struct {
    /* Where the loop's run began, and the last iteration of it in which the test was reached. */
    gint64 first_event, iteration;
    double distance, slope;
    int equal_slopes; /* how many have been seen; or -1 once one has differed */
} GxTestMovement;

/* What one thread knows of its loops. */
typedef struct {
    GxLoopRun *runs;           /* for each depth */
    GxTestMovement *movements; /* for each moving test, and in that for each depth */
    /* The loop that it last ended early, or -1; and how far its counter would still have moved. */
    int left_loop;
    double left_distance;
    /* The counter has made it take the other branch of a condition, as it would in the iterations
     * that were left out. */
    gboolean has_reversed_condition;
} GxThreadLoops;

typedef struct {
    const GxCountedCode *code;
    int depths;
    GxLoopDecision *decisions; /* for each loop */
    gint64 allowance;          /* about how many events a thread should log in one loop */
    gboolean is_surveying;     /* a single thread runs, and no loop that may end early is cut */
} GxLoopShortening;

/* Call it when a thread that has logged `events` comes to either kind of test. `difference` is that
 * of the two integers. Returns whether the test's outcome must be reversed. */
gboolean gx_loop_shortening_test(const GxLoopShortening *shortening, GxThreadLoops *loops, int site,
                                 guint64 difference, gint64 events);
