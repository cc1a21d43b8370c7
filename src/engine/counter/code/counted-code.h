/* What the counter knows about a module's code before it runs. A site is a place where a thread
 * reports to the counter. Each site has the GPU instructions from there up to the next site. The
 * sites are in the order in which the lanes of a warp come together again. */
#pragma once

#include "engine/counter/code/instruction-selection.h"
#include "engine/counter/code/register-guess.h"

#define GX_MAX_MOVING_TESTS 32

typedef enum {
    GX_SITE_BLOCK,        /* the start of a basic block */
    GX_SITE_LOOP_TEST,    /* a comparison of two integers that can end a loop */
    GX_SITE_COUNTER_TEST, /* any other comparison that depends on a loop's counter */
    GX_SITE_LOAD,
    GX_SITE_STORE,
    GX_SITE_ATOMIC,
} GxSiteKind;

typedef struct {
    GxSiteKind kind;
    int loop;                /* the innermost, or -1 */
    int line;                /* an index into the lines */
    int rank;                /* its place among the sites and the loops' ends */
    gboolean is_conditional; /* one test decides whether its basic block runs */
    int first_instruction, n_instructions;
    float size; /* about how many a warp issues for it */
    gboolean has_barrier;

    int bytes;            /* of an access, or of the integers that a test compares */
    int width;            /* the bytes that one instruction of the access moves */
    int address, value;   /* the GIMPLE values of an access; -1 for none */
    gboolean is_volatile; /* of an access */
    gboolean may_widen;   /* it is to a member of a vector, so the compiler knows its alignment */
    int alignment;        /* the compiler knows its place in aligned pieces of this size */
    gboolean adds_one;    /* of an atomic on an integer */
    gboolean is_fixed;    /* its address is a constant once the loops are unrolled */
    gboolean is_float;    /* of an atomic */
    gboolean is_associative;  /* of an atomic such as an addition, so two updates can become one */
    gboolean can_combine;     /* the compiler makes one atomic of a warp's that have one address */
    gboolean has_equal_steps; /* the code shows that the test's counter moves by such steps */
    /* Of a test: a bit for the depth of each loop, other than one that it ends, with which it
     * moves; and for those where the code shows that its steps are equal. If it has any, its number
     * among such tests. */
    guint32 moves_with, moves_evenly;
    int moving_test;
    gboolean stays_when_equal; /* the test's loop goes on if both integers are equal */
} GxSite;

typedef struct {
    int parent, depth;
    int first_site, last_site;
    int repeat_rank;      /* of its first site, when that starts a further iteration */
    int factor;           /* how many iterations the compiler makes into one */
    gboolean is_unrolled; /* completely */
    int resumed;          /* an earlier loop from whose counter its own goes on, or -1 */
    gboolean may_be_cut;
    gboolean may_end_early; /* by a test of its data */
    gboolean ends_by_atomic;
    gboolean continues_parent; /* the two are one loop in the source */
} GxCountedLoop;

typedef struct {
    const char *file;
    int line;
} GxCodeLine;

typedef struct {
    GxGimple *gimple;
    GArray *sites, *instructions, *loops, *lines;
    int *site_of_rank;
    int *site_of_hook;   /* -1 for a hook that is to be ignored */
    GHashTable *storage; /* a function's symbol → GxThreadStorage */
    int n_moving_tests;
    gboolean has_untimed;  /* some instruction has GX_EFFECT_UNTIMED */
    gboolean has_restrict; /* loads may pass stores */
} GxCountedCode;

#define GX_SITE_AT(code, i) (&g_array_index((code)->sites, GxSite, i))
#define GX_COUNTED_LOOP_AT(code, i) (&g_array_index((code)->loops, GxCountedLoop, i))
#define GX_INSTRUCTION_AT(code, i) (&g_array_index((code)->instructions, GxGpuInstruction, i))

static inline gboolean gx_counted_loop_has(const GxCountedLoop *loop, int site)
{
    return site >= loop->first_site && site <= loop->last_site;
}

/* `source_traits` has GxSourceTrait flags. */
GxCountedCode *gx_counted_code_new(const char *listing, unsigned source_traits);
void gx_counted_code_free(GxCountedCode *code);
