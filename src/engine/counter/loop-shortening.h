/* Cuts long loops short. Once a thread has made K iterations of a loop whose counter moves by equal
 * steps, the number that remain is known. The thread then makes only K more, each with a weight
 * that stands for several. The first K have the accesses that happen only once.
 *
 * K is the same for all the threads of a launch, so that they still meet at barriers. */
#pragma once

#include "engine/counter/code/counted-code.h"

/* What a launch's threads have decided about one loop. */
typedef struct {
    gint64 cut;    /* K, or 0 */
    gint64 passed; /* the most iterations that a thread has made before that was decided */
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
    float weight;  /* with that of the loops around it */
    int last_test; /* the site that will end the loop early, or -1 */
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

typedef struct {
    const GxCountedCode *code;
    GxLoopDecision *decisions; /* for each loop */
    gint64 allowance;          /* about how many events a thread should log in one loop */
} GxLoopShortening;

/* Call it when a thread that has logged `events` comes to a GX_SITE_LOOP_TEST. `difference` is that
 * of the two integers. Returns whether the loop must end now. */
gboolean gx_loop_shortening_test(const GxLoopShortening *shortening, GxLoopRun *run, int site,
                                 guint64 difference, gint64 events);
