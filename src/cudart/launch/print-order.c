#include "cudart/launch/print-order.h"

#include "common/device/warp.h"
#include "common/util/for-each.h"
#include "cudart/base/call-site.h"

/* How many of a lane's coming calls are searched for the call that another lane is at. */
#define LOOKAHEAD 16

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The calls that one thread has yet to print. */
typedef struct {
    const GxPrint *next, *end;
} Lane;

/* Returns 0 for the calls of one warp between the same two barriers. */
static int compare_warps(const GxPrint *a, const GxPrint *b)
{
    if (a->block != b->block)
        return COMPARE(a->block, b->block);
    if (a->barriers != b->barriers)
        return COMPARE(a->barriers, b->barriers);
    return COMPARE(a->thread / GX_WARP, b->thread / GX_WARP);
}

static int compare_prints(gconstpointer first, gconstpointer second)
{
    const GxPrint *a = first, *b = second;
    int order = compare_warps(a, b);
    if (order)
        return order;
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(a->number, b->number);
}

/* Returns whether some lane will reach this call, but has others to make first. */
static gboolean is_awaited(const Lane *lanes, guint n_lanes, int line)
{
    for (const Lane *lane = lanes; lane < lanes + n_lanes; lane++) {
        if (lane->next->line == line)
            continue;
        for (gssize i = 1; i < MIN(lane->end - lane->next, LOOKAHEAD); i++)
            if (lane->next[i].line == line)
                return TRUE;
    }
    return FALSE;
}

/* Lanes that have taken different branches go in the order of the source, and meet again at the
 * first call that they share. */
static int choose_call(const Lane *lanes, guint n_lanes)
{
    int first = G_MAXINT;
    for (guint i = 0; i < n_lanes; i++)
        if (lanes[i].next->line < first && !is_awaited(lanes, n_lanes, lanes[i].next->line))
            first = lanes[i].next->line;
    return first < G_MAXINT ? first : lanes[0].next->line;
}

static void join_warp(GString *text, Lane *lanes, guint n_lanes)
{
    while (n_lanes > 0) {
        int line = choose_call(lanes, n_lanes);
        guint n_left = 0;
        for (guint i = 0; i < n_lanes; i++) {
            Lane lane = lanes[i];
            if (lane.next->line == line) {
                g_string_append_len(text, lane.next->text, lane.next->length);
                lane.next++;
            }
            if (lane.next < lane.end)
                lanes[n_left++] = lane;
        }
        n_lanes = n_left;
    }
}

void gx_prints_join(GArray *prints, GString *text)
{
    GX_FOR_ALL (GxPrint, each, prints)
        each->line = each->caller ? gx_call_site_of(each->caller).line : 0;
    g_array_sort(prints, compare_prints);
    const GxPrint *print = (const GxPrint *)prints->data, *end = print + prints->len;
    while (print < end) {
        Lane lanes[GX_WARP];
        guint n_lanes = 0;
        for (const GxPrint *first = print; print < end && !compare_warps(first, print); print++) {
            if (print == first || print->thread != print[-1].thread)
                lanes[n_lanes++].next = print;
            lanes[n_lanes - 1].end = print + 1;
        }
        join_warp(text, lanes, n_lanes);
    }
}
