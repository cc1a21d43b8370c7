#include "engine/counter/block-replay.h"

#include <math.h>

/* A loop that is unrolled in part ends with groups of this many iterations, and then single ones.
 */
#define SMALLEST_GROUP 4
/* The integer instructions that prepare such a loop, and that a single iteration adds. */
#define SET_UP_INSTRUCTIONS 6
#define SINGLE_INSTRUCTIONS 2

typedef struct {
    const guint64 *next[GX_WARP];
    unsigned lanes; /* that exist */
    gboolean has_ended, is_at_barrier;
    double weight, lane_weights; /* of the basic block that it is in: the largest, and their sum */
    double work;
    guint iterations[GX_MAX_LOOP_DEPTH + 1];
    guint trips; /* of the loop that it is in, if that is unrolled in part */
} Warp;

/* Returns the lowest rank that a lane is about to reach, and sets `lanes` to those that are. */
static int find_next(const Warp *warp, unsigned *lanes)
{
    int lowest = gx_event_rank(GX_END_EVENT);
    *lanes = 0;
    GX_FOR_EACH_LANE (lane, warp->lanes) {
        int rank = gx_event_rank(*warp->next[lane]);
        if (rank <= lowest)
            *lanes = (rank < lowest ? 0 : *lanes) | 1U << lane;
        lowest = MIN(lowest, rank);
    }
    return lowest;
}

/* Returns how many iterations a lane makes, from its events after the loop's start. */
static guint count_trips(const GxCountedCode *code, const GxCountedLoop *loop, const guint64 *event)
{
    int first = GX_SITE_AT(code, loop->first_site)->rank;
    guint trips = 1;
    for (; gx_event_rank(*event) > first && gx_event_rank(*event) <= loop->repeat_rank; event++)
        trips += gx_event_rank(*event) == loop->repeat_rank;
    return trips;
}

/* Returns whether the compiled code jumps before this iteration, and counts what that adds. */
static gboolean begin_iteration(GxBlockReplay *self, Warp *warp, const GxCountedLoop *loop,
                                unsigned lanes)
{
    guint done = warp->iterations[loop->depth];
    double *counts = self->totals.sites[loop->first_site].counts;
    if (loop->is_unrolled || loop->factor == 1)
        return !loop->is_unrolled;
    if (done == 0) {
        warp->trips = count_trips(self->code, loop, warp->next[__builtin_ctz(lanes)]);
        counts[GX_INSTRUCTION_INTEGER] += warp->weight * SET_UP_INSTRUCTIONS;
    }
    if (done < warp->trips - warp->trips % loop->factor)
        return done % loop->factor == 0;
    if (done < warp->trips - warp->trips % SMALLEST_GROUP)
        return done % SMALLEST_GROUP == 0;
    counts[GX_INSTRUCTION_INTEGER] += warp->weight * SINGLE_INSTRUCTIONS;
    counts[GX_INSTRUCTION_BRANCH] += warp->weight * (1 - 1.0 / loop->factor);
    return TRUE;
}

/* Returns whether a new stretch begins here. */
static gboolean enter_block(GxBlockReplay *self, Warp *warp, int rank, unsigned lanes)
{
    const GxCountedCode *code = self->code;
    int index = code->site_of_rank[rank];
    float largest = 0, sum = 0;
    GX_FOR_EACH_LANE (lane, lanes) {
        float weight = gx_event_weight(*warp->next[lane]++);
        largest = MAX(largest, weight);
        sum += weight;
    }
    warp->weight = largest;
    warp->lane_weights = sum;

    gboolean jumps = FALSE;
    for (int at = GX_SITE_AT(code, index)->loop;
         at >= 0 && GX_COUNTED_LOOP_AT(code, at)->first_site == index;
         at = GX_COUNTED_LOOP_AT(code, at)->parent) {
        const GxCountedLoop *loop = GX_COUNTED_LOOP_AT(code, at);
        guint *done = &warp->iterations[loop->depth];
        *done = rank == loop->repeat_rank ? *done + 1 : 0;
        jumps |= begin_iteration(self, warp, loop, lanes);
        if (*done > 0)
            break;
    }
    return jumps;
}

static void make_access(GxBlockReplay *self, Warp *warp, int index, unsigned lanes)
{
    GxMemoryRequest request;
    request.lanes = lanes;
    GX_FOR_EACH_LANE (lane, lanes)
        request.offsets[lane] = gx_event_location(*warp->next[lane]++);
    int space = gx_location_space(request.offsets[__builtin_ctz(lanes)]);
    gx_block_footprint_set_time(
        self->footprint, gx_critical_path_begin_access(self->path, index, space >= GX_SPACE_LOCAL));
    int step = gx_request_costs_add(self->costs, GX_SITE_AT(self->code, index), &request,
                                    warp->weight, self->totals.sites[index].counts);
    gx_critical_path_end_access(self->path, index, step);
}

/* Runs the warp up to the next jump back in a loop, the next barrier, or its end. */
static void run_stretch(GxBlockReplay *self, Warp *warp, guint number)
{
    gx_request_costs_end_stretch(self->costs);
    for (gboolean is_over = FALSE; !is_over && !warp->is_at_barrier;) {
        unsigned lanes = 0;
        int rank = find_next(warp, &lanes);
        warp->has_ended = rank == gx_event_rank(GX_END_EVENT);
        if (warp->has_ended)
            return;
        int index = self->code->site_of_rank[rank];
        const GxSite *site = GX_SITE_AT(self->code, index);
        if (site->kind == GX_SITE_BLOCK)
            is_over = enter_block(self, warp, rank, lanes);
        gx_critical_path_select(self->path, number, warp->weight);
        if (is_over)
            gx_critical_path_end_stretch(self->path);
        if (site->kind != GX_SITE_BLOCK)
            make_access(self, warp, index, lanes);
        gx_critical_path_compute(self->path, index);

        self->totals.sites[index].warps += warp->weight;
        self->totals.sites[index].lanes += warp->lane_weights;
        warp->work += warp->weight * site->size;
        warp->is_at_barrier = site->has_barrier;
    }
}

GxReplayedBlock gx_block_replay_add(GxBlockReplay *replay, const GxThreadLogs *logs)
{
    guint n_warps = (replay->threads + GX_WARP - 1) / GX_WARP;
    g_autofree Warp *warps = g_new0(Warp, n_warps);
    for (guint i = 0; i < replay->threads; i++) {
        warps[i / GX_WARP].next[i % GX_WARP] = gx_thread_logs_events(logs, i);
        warps[i / GX_WARP].lanes |= 1U << i % GX_WARP;
    }

    gx_block_footprint_begin(replay->footprint);
    for (guint alive = n_warps; alive > 0;) {
        guint waiting = alive = 0;
        for (guint i = 0; i < n_warps; i++) {
            if (!warps[i].has_ended)
                run_stretch(replay, &warps[i], i);
            alive += !warps[i].has_ended;
            waiting += warps[i].is_at_barrier;
        }
        if (waiting < alive)
            continue;
        gx_critical_path_join(replay->path);
        for (guint i = 0; i < n_warps; i++)
            warps[i].is_at_barrier = FALSE;
    }
    gx_block_footprint_end(replay->footprint);
    gx_atomic_contention_end_block(replay->contention);
    replay->totals.blocks++;

    GxReplayedBlock block = {.path_cycles =
                                 gx_critical_path_end_block(replay->path, &replay->totals)};
    for (guint i = 0; i < n_warps; i++) {
        block.work += warps[i].work;
        block.busiest_warp_work = fmax(block.busiest_warp_work, warps[i].work);
    }
    return block;
}

GxBlockReplay gx_block_replay_new(const GxCountedKernel *kernel, guint threads)
{
    GxBlockReplay replay = {
        .code = kernel->code,
        .threads = threads,
        .totals = gx_work_totals_new(kernel->code),
        .footprint = gx_block_footprint_new(kernel),
        .contention = gx_atomic_contention_new(),
        .path = gx_critical_path_new(kernel->code, (threads + GX_WARP - 1) / GX_WARP)};
    replay.costs = gx_request_costs_new(kernel->code, replay.footprint, replay.contention);
    return replay;
}

void gx_block_replay_clear(GxBlockReplay *replay)
{
    gx_request_costs_free(replay->costs);
    gx_critical_path_free(replay->path);
    gx_atomic_contention_free(replay->contention);
    gx_block_footprint_free(replay->footprint);
    gx_work_totals_clear(&replay->totals);
}
