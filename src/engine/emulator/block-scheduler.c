#include "engine/emulator/block-scheduler.h"

#include "common/device/warp.h"
#include "engine/emulator/fiber.h"
#include "engine/emulator/memory-copies.h"

#include <glib/gi18n.h>

#define MAX_WARPS (GX_SCHEDULER_MAX_THREADS / GX_WARP)
#define ALL_LANES G_MAXUINT
#define LOOP_STACK_BYTES ((gsize)8 << 20)
/* A function may keep this much below its stack pointer. */
#define RED_ZONE_BYTES 128
/* A block counts as spinning after this many rounds in which no thread has ended or passed a
 * barrier, and some have only let the others run. */
#define SPIN_ROUNDS 4096
/* Lanes wait at most this long for their turn, since those behind may be waiting for them. */
#define MAX_HELD_ROUNDS 512

/* Each member but the last has a bit for each lane. */
typedef struct {
    unsigned alive, ready, at_barrier, at_grid;
    unsigned linked; /* these are linked to each other already */
    unsigned n_held_rounds;
} Warp;

/* How far a block has come. */
typedef struct {
    Warp warps[MAX_WARPS];
    unsigned n_alive, n_ran_to_end;
    unsigned n_at_barrier, n_at_grid, votes;
    unsigned barrier_line;
    gboolean has_two_barriers, counts_votes, has_waited;
    gboolean is_noted; /* the caller knows of the barrier that is about to open */
    unsigned spins;
    guint64 n_barriers; /* that have opened */
    int moved;          /* the thread that has the loop's stack, or -1 */
} Progress;

struct GxScheduler {
    GxThreadState loop; /* runs threads one after another */
    GxThreadState home; /* the scheduler itself */
    GxFiber *loop_fiber, *fibers[GX_SCHEDULER_MAX_THREADS];
    void *memory; /* of this struct, before it was aligned */
    GxRunThreads run;
    unsigned n_threads, n_warps;
    gboolean guard_stacks, is_abandoned;
    gboolean has_noted_fault, has_noted_remark; /* in this launch */
    /* gx_scheduler_set_aside() copies from here on. */
    gboolean is_loop_ready, are_threads_ready;
    GxBlockState block;
    Progress progress;
    GxThreadState threads[GX_SCHEDULER_MAX_THREADS];
    unsigned long long values[MAX_WARPS][GX_WARP];
};

G_STATIC_ASSERT(sizeof(GxThreadState) == 64);

GxScheduler *gx_scheduler_new(gboolean guard_stacks)
{
    const gsize alignment = G_ALIGNOF(GxScheduler);
    char *memory = g_malloc0(sizeof(GxScheduler) + alignment);
    GxScheduler *self = (GxScheduler *)(memory + -(guintptr)memory % alignment);
    self->memory = memory;
    self->guard_stacks = guard_stacks;
    return self;
}

static void free_fibers(GxScheduler *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(self->fibers); i++)
        g_clear_pointer(&self->fibers[i], gx_fiber_free);
    g_clear_pointer(&self->loop_fiber, gx_fiber_free);
}

void gx_scheduler_free(GxScheduler *scheduler)
{
    free_fibers(scheduler);
    g_free(scheduler->memory);
}

void gx_scheduler_prepare(GxScheduler *scheduler, const GxBlockState *block, GxRunThreads run)
{
    /* AddressSanitizer would still take the frames of calls that never returned for live. */
    if (scheduler->is_abandoned)
        free_fibers(scheduler);
    scheduler->block = *block;
    scheduler->run = run;
    scheduler->n_threads = block->block_size[0] * block->block_size[1] * block->block_size[2];
    scheduler->n_warps = (scheduler->n_threads + GX_WARP - 1) / GX_WARP;
    if (scheduler->fibers[0] &&
        scheduler->fibers[0]->bytes != gx_fiber_stack_bytes(scheduler->n_threads))
        free_fibers(scheduler);
    scheduler->is_loop_ready = scheduler->are_threads_ready = scheduler->is_abandoned = FALSE;
    scheduler->has_noted_fault = scheduler->has_noted_remark = FALSE;
    scheduler->progress.has_waited = FALSE;
}

static unsigned kind_of(const GxThreadState *thread)
{
    return thread->wait >> 32;
}

static unsigned mask_of(const GxThreadState *thread)
{
    return (unsigned)thread->wait;
}

static unsigned number_of(const GxScheduler *self, const GxThreadState *thread)
{
    const unsigned *size = self->block.block_size;
    return thread->index[0] + size[0] * (thread->index[1] + size[1] * thread->index[2]);
}

static void set_index(const GxScheduler *self, GxThreadState *thread, unsigned number)
{
    const unsigned *size = self->block.block_size;
    thread->index[0] = number % size[0];
    thread->index[1] = number / size[0] % size[1];
    thread->index[2] = number / size[0] / size[1];
    thread->runs_whole_block = FALSE;
}

/* Runs a chain of threads. It is not inlined, since the switch changes every register. */
__attribute__((noinline)) static void run_chain(GxScheduler *self, GxThreadState *first)
{
    self->block.is_running = TRUE;
    gx_context_switch(&self->home.context, &first->context);
    self->block.is_running = FALSE;
}

static void reset_thread(GxScheduler *self, unsigned number)
{
    GxThreadState *thread = &self->threads[number];
    thread->context = gx_fiber_start_context(self->fibers[number], self->run);
    thread->result.values = self->values[number / GX_WARP];
    set_index(self, thread, number);
}

/* A fiber that has done its thread is ready for the same thread of the next block, so this is
 * needed only once in a launch. */
static gboolean make_threads_ready(GxScheduler *self)
{
    for (unsigned i = 0; !self->are_threads_ready && i < self->n_threads; i++) {
        if (!self->fibers[i])
            self->fibers[i] =
                gx_fiber_new(gx_fiber_stack_bytes(self->n_threads), self->guard_stacks);
        if (!self->fibers[i])
            return FALSE;
        reset_thread(self, i);
        self->progress.warps[i / GX_WARP].linked = 0;
    }
    return self->are_threads_ready = TRUE;
}

/* Returns the lanes of a warp whose threads' numbers are less than `end`. */
static unsigned lanes_before(unsigned warp, unsigned end)
{
    unsigned count = end - MIN(end, warp * GX_WARP);
    return count >= GX_WARP ? ALL_LANES : (1U << count) - 1;
}

/* Makes the threads from `first` on ready. */
static void start_threads(GxScheduler *self, unsigned first)
{
    Progress *progress = &self->progress;
    for (unsigned i = 0; i < self->n_warps; i++) {
        Warp *warp = &progress->warps[i];
        warp->ready = warp->alive = lanes_before(i, self->n_threads) & ~lanes_before(i, first);
        warp->at_barrier = warp->at_grid = warp->n_held_rounds = 0;
    }
    progress->n_alive = self->n_threads - first;
    progress->n_ran_to_end = progress->n_at_barrier = progress->n_at_grid = 0;
    progress->votes = progress->spins = 0;
    progress->has_two_barriers = progress->counts_votes = progress->is_noted = FALSE;
    progress->has_waited = FALSE;
    progress->moved = -1;
}

/* Links the threads that are ready. Returns the first, which is `home` if there are none. */
static GxThreadState *link_ready(GxScheduler *self)
{
    GxThreadState *first = &self->home;
    for (unsigned i = self->n_warps; i-- > 0;) {
        Warp *warp = &self->progress.warps[i];
        GxThreadState *lanes = &self->threads[(gsize)i * GX_WARP];
        if (!warp->ready)
            continue;
        for (unsigned rest = warp->ready; warp->linked != warp->ready && rest & (rest - 1);) {
            GxThreadState *thread = &lanes[__builtin_ctz(rest)];
            rest &= rest - 1;
            thread->next = &lanes[__builtin_ctz(rest)];
        }
        warp->linked = warp->ready;
        lanes[GX_WARP - 1 - __builtin_clz(warp->ready)].next = first;
        first = &lanes[__builtin_ctz(warp->ready)];
    }
    return first;
}

/* Returns the lanes among `among` that wait for the same as the first of them. */
static unsigned find_group(const GxThreadState *lanes, unsigned among)
{
    const GxThreadState *leader = &lanes[__builtin_ctz(among)];
    gboolean compares_values = kind_of(leader) == GX_WAIT_ACTIVE;
    if (G_LIKELY(among == ALL_LANES && !compares_values)) {
        unsigned long long differences = 0;
#pragma GCC unroll 32
        for (int lane = 1; lane < GX_WARP; lane++)
            differences |= lanes[lane].wait ^ leader->wait;
        if (G_LIKELY(!differences))
            return ALL_LANES;
    }
    unsigned group = 0;
    GX_FOR_EACH_LANE (lane, among)
        if (lanes[lane].wait == leader->wait &&
            (!compares_values || lanes[lane].value == leader->value))
            group |= 1U << lane;
    return group;
}

static void arrive_at_barrier(Progress *progress, Warp *warp, const GxThreadState *lanes,
                              unsigned group, unsigned count)
{
    const GxThreadState *leader = &lanes[__builtin_ctz(group)];
    if (progress->n_at_barrier > 0 && progress->barrier_line != mask_of(leader))
        progress->has_two_barriers = TRUE;
    progress->barrier_line = mask_of(leader);
    progress->n_at_barrier += count;
    warp->at_barrier |= group;
    if (kind_of(leader) == GX_WAIT_PLAIN_BARRIER)
        return;
    progress->counts_votes = TRUE;
    GX_FOR_EACH_LANE (lane, group)
        progress->votes += lanes[lane].value;
}

static void complete_warp_operation(GxThreadState *lanes, unsigned group,
                                    unsigned long long *values)
{
    if (group == ALL_LANES) {
#pragma GCC unroll 8
        for (int lane = 0; lane < GX_WARP; lane++) {
            values[lane] = lanes[lane].value;
            lanes[lane].result.lanes = ALL_LANES;
        }
        return;
    }
    GX_FOR_EACH_LANE (lane, group) {
        values[lane] = lanes[lane].value;
        lanes[lane].result.lanes = group;
    }
}

/* Returns the lanes whose turn it is: those that are furthest behind. */
static unsigned choose_turn(Warp *warp, const GxThreadState *lanes, unsigned waiting)
{
    unsigned chosen = 0, earliest = G_MAXUINT;
    for (unsigned rest = waiting, group; rest; rest &= ~group) {
        unsigned place = mask_of(&lanes[__builtin_ctz(rest)]);
        group = find_group(lanes, rest);
        chosen = place <= earliest ? group : chosen;
        earliest = MIN(earliest, place);
    }
    warp->n_held_rounds = chosen == waiting ? 0 : warp->n_held_rounds + 1;
    return warp->n_held_rounds % MAX_HELD_ROUNDS == 0 ? waiting : chosen;
}

/* Notes where a warp's lanes have stopped, and releases each group whose warp operation is
 * complete. Lanes that have returned are not waited for. Returns whether any lane has only let the
 * others run. */
static gboolean sort_lanes(GxScheduler *self, unsigned number)
{
    Progress *progress = &self->progress;
    Warp *warp = &progress->warps[number];
    GxThreadState *lanes = &self->threads[(gsize)number * GX_WARP];
    unsigned groups[GX_WARP], n_groups = 0, yielded = 0, at_turn = 0;
    for (unsigned rest = warp->alive & ~warp->at_barrier & ~warp->at_grid; rest;) {
        unsigned group = find_group(lanes, rest);
        unsigned count = group == ALL_LANES ? GX_WARP : __builtin_popcount(group);
        const GxThreadState *leader = &lanes[__builtin_ctz(group)];
        unsigned kind = kind_of(leader);
        rest &= ~group;
        progress->has_waited |= kind != GX_WAIT_END;
        if (kind == GX_WAIT_PLAIN_BARRIER || kind == GX_WAIT_BARRIER) {
            arrive_at_barrier(progress, warp, lanes, group, count);
        } else if (kind == GX_WAIT_END) {
            warp->alive &= ~group;
            progress->n_alive -= count;
            progress->n_ran_to_end += count * mask_of(leader);
            progress->spins = 0;
        } else if (kind == GX_WAIT_NONE) {
            yielded |= group;
        } else if (kind == GX_WAIT_TURN) {
            at_turn |= group;
        } else if (kind == GX_WAIT_GRID) {
            warp->at_grid |= group;
            progress->n_at_grid += count;
        } else {
            groups[n_groups++] = group;
        }
    }
    if (at_turn)
        yielded |= choose_turn(warp, lanes, at_turn);
    warp->ready = yielded;
    for (unsigned i = 0; i < n_groups; i++) {
        const GxThreadState *leader = &lanes[__builtin_ctz(groups[i])];
        if (mask_of(leader) & warp->alive & ~groups[i])
            continue;
        if (kind_of(leader) != GX_WAIT_WARP_BARRIER)
            complete_warp_operation(lanes, groups[i], self->values[number]);
        warp->ready |= groups[i];
    }
    return yielded != 0;
}

/* Releases the threads at a barrier of the block or the grid, which all that are alive must be. */
static void open_barrier(GxScheduler *self)
{
    Progress *progress = &self->progress;
    progress->n_barriers++;
    for (unsigned i = 0; i < self->n_warps; i++) {
        Warp *warp = &progress->warps[i];
        warp->ready = warp->alive;
        warp->at_barrier = warp->at_grid = 0;
    }
    for (unsigned i = 0; progress->counts_votes && i < self->n_threads; i++)
        self->threads[i].result.votes = progress->votes;
    progress->n_at_barrier = progress->n_at_grid = progress->votes = progress->spins = 0;
    progress->has_two_barriers = progress->counts_votes = progress->is_noted = FALSE;
}

/* Runs a round, starting with `first`. Returns whether the block seems to spin. */
static gboolean run_round(GxScheduler *self, GxThreadState *first)
{
    if (first != &self->home)
        run_chain(self, first);
    gboolean has_yielded = FALSE;
    for (unsigned i = 0; i < self->n_warps && !self->is_abandoned; i++)
        if (self->progress.warps[i].ready)
            has_yielded |= sort_lanes(self, i);
    return has_yielded && ++self->progress.spins % SPIN_ROUNDS == 0;
}

/* Returns whether the barrier that is about to open is the launch's first to break the rules, or
 * the first that threads have returned before. */
static gboolean needs_note(GxScheduler *self)
{
    Progress *progress = &self->progress;
    if (G_LIKELY(progress->n_alive == self->n_threads && !progress->has_two_barriers))
        return FALSE;
    gboolean *has_noted = progress->has_two_barriers || progress->n_ran_to_end > 0
                              ? &self->has_noted_fault
                              : &self->has_noted_remark;
    progress->is_noted = !*has_noted;
    *has_noted = TRUE;
    return progress->is_noted;
}

static GxBlockStatus run_rounds(GxScheduler *self)
{
    Progress *progress = &self->progress;
    while (progress->n_alive > 0 && !self->is_abandoned) {
        GxThreadState *first = link_ready(self);
        if (first != &self->home) {
            if (run_round(self, first))
                return GX_BLOCK_SPINS;
        } else if (progress->n_at_grid == progress->n_alive) {
            return GX_BLOCK_WAITS_FOR_GRID;
        } else if (progress->n_at_barrier != progress->n_alive) {
            return GX_BLOCK_STUCK;
        } else if (needs_note(self)) {
            return GX_BLOCK_HAS_NOTE;
        } else {
            open_barrier(self);
        }
    }
    if (self->is_abandoned)
        return GX_BLOCK_ABANDONED;
    if (progress->moved >= 0)
        reset_thread(self, progress->moved);
    return GX_BLOCK_FINISHED;
}

GxBlockStatus gx_scheduler_resume(GxScheduler *scheduler)
{
    const Progress *progress = &scheduler->progress;
    if (progress->is_noted || progress->n_at_grid == progress->n_alive)
        open_barrier(scheduler);
    return run_rounds(scheduler);
}

/* A thread of the loop has waited. It keeps the loop's stack, and the later ones start. */
static GxBlockStatus leave_loop(GxScheduler *self, unsigned n_ran_to_end)
{
    self->is_loop_ready = FALSE;
    if (!make_threads_ready(self))
        return GX_BLOCK_NO_MEMORY;
    unsigned number = number_of(self, &self->loop);
    start_threads(self, number);
    self->progress.n_ran_to_end = n_ran_to_end + self->loop.n_ran_to_end;
    self->progress.moved = (int)number;

    GxThreadState *thread = &self->threads[number];
    thread->context = self->loop.context;
    thread->wait = self->loop.wait;
    thread->value = self->loop.value;
    run_round(self, link_ready(self)->next);
    return run_rounds(self);
}

static GxBlockStatus run_loop(GxScheduler *self, gboolean is_one_by_one)
{
    GxThreadState *loop = &self->loop;
    if (!self->loop_fiber)
        self->loop_fiber = gx_fiber_new(LOOP_STACK_BYTES, TRUE);
    if (!self->loop_fiber)
        return GX_BLOCK_NO_MEMORY;
    if (!self->is_loop_ready)
        loop->context = gx_fiber_start_context(self->loop_fiber, self->run);
    self->is_loop_ready = TRUE;
    loop->next = &self->home;
    loop->value = (guintptr)&self->block;

    unsigned n_ran_to_end = 0;
    for (unsigned i = 0; i < (is_one_by_one ? self->n_threads : 1); i++) {
        set_index(self, loop, i);
        loop->runs_whole_block = !is_one_by_one;
        self->block.thread = is_one_by_one ? i : GX_UNKNOWN_THREAD;
        run_chain(self, loop);
        if (self->is_abandoned)
            return GX_BLOCK_ABANDONED;
        if (kind_of(loop) != GX_WAIT_END)
            return leave_loop(self, n_ran_to_end);
        n_ran_to_end += mask_of(loop);
    }
    self->progress.has_waited = FALSE;
    return GX_BLOCK_FINISHED;
}

GxBlockStatus gx_scheduler_run(GxScheduler *scheduler, const unsigned index[3], GxBlockStart start)
{
    memcpy(scheduler->block.block_index, index, sizeof scheduler->block.block_index);
    scheduler->progress.n_barriers = 0;
    if (start != GX_START_ON_FIBERS && !scheduler->progress.has_waited)
        return run_loop(scheduler, start == GX_START_ONE_BY_ONE);
    if (!make_threads_ready(scheduler))
        return GX_BLOCK_NO_MEMORY;
    start_threads(scheduler, 0);
    scheduler->threads[0].value = (guintptr)&scheduler->block;
    return run_rounds(scheduler);
}

static gboolean is_at_barrier(const GxThreadState *thread)
{
    return kind_of(thread) == GX_WAIT_BARRIER || kind_of(thread) == GX_WAIT_PLAIN_BARRIER ||
           kind_of(thread) == GX_WAIT_GRID;
}

static GxBlockNote note_at(const GxScheduler *self, const GxThreadState *thread, char *message)
{
    return (GxBlockNote){.message = message,
                         .is_fault = TRUE,
                         .thread = thread - self->threads,
                         .line = is_at_barrier(thread) ? (int)mask_of(thread) : 0,
                         .code = (const char *)thread->context.code - 1};
}

/* All the threads that are alive wait at the same barrier as `first`. */
static GxBlockNote explain_missing(const GxScheduler *self, const GxThreadState *first)
{
    const Progress *progress = &self->progress;
    if (progress->n_at_grid > 0)
        return note_at(self, first, NULL);
    if (progress->n_ran_to_end > 0)
        return note_at(
            self, first,
            g_strdup_printf(_("%u of the block’s %u threads never reach this barrier. Move it "
                              "out of the branch or loop that only some of them take."),
                            progress->n_ran_to_end, self->n_threads));
    GxBlockNote note = note_at(
        self, first,
        g_strdup_printf(_("%u of a block’s %u threads return before the barrier on line "
                          "%u, and never reach it. The others go on without them."),
                        self->n_threads - progress->n_alive, self->n_threads, mask_of(first)));
    note.is_fault = FALSE;
    return note;
}

GxBlockNote gx_scheduler_explain(const GxScheduler *scheduler, GxBlockStatus status)
{
    if (status == GX_BLOCK_ABANDONED)
        return (GxBlockNote){.thread = GX_UNKNOWN_THREAD};
    if (status == GX_BLOCK_NO_MEMORY)
        return (GxBlockNote){.message = g_strdup(_("There is no memory for the threads’ stacks.")),
                             .thread = GX_UNKNOWN_THREAD};
    const GxThreadState *first = NULL;
    for (unsigned i = 0; i < scheduler->n_threads; i++) {
        const GxThreadState *thread = &scheduler->threads[i];
        if (!(scheduler->progress.warps[i / GX_WARP].alive >> i % GX_WARP & 1))
            continue;
        first = first ? first : thread;
        if (!is_at_barrier(thread))
            return note_at(
                scheduler, thread,
                g_strdup(_("A warp operation waits for threads in its mask that never reach it.")));
        if (mask_of(thread) != mask_of(first) ||
            (kind_of(thread) == GX_WAIT_GRID) != (kind_of(first) == GX_WAIT_GRID))
            return note_at(
                scheduler, first,
                g_strdup_printf(_("Some of the block’s threads wait at this barrier, and others at "
                                  "the one on line %u. All must reach the same one."),
                                mask_of(thread)));
    }
    g_assert(first);
    return explain_missing(scheduler, first);
}

void gx_scheduler_set_aside(GxScheduler *scheduler, GByteArray *copies)
{
    scheduler->is_loop_ready = FALSE;
    gx_memory_copies_add(copies, &scheduler->is_loop_ready,
                         &scheduler->threads[scheduler->n_threads]);
    gx_memory_copies_add(copies, scheduler->values, scheduler->values + scheduler->n_warps);
    for (unsigned i = 0; i < scheduler->n_threads; i++) {
        const GxFiber *fiber =
            (int)i == scheduler->progress.moved ? scheduler->loop_fiber : scheduler->fibers[i];
        const char *lowest = (char *)scheduler->threads[i].context.stack - RED_ZONE_BYTES;
        gx_memory_copies_add(copies, MAX(lowest, fiber->stack), fiber->stack + fiber->usable);
    }
    scheduler->are_threads_ready = FALSE;
}

const GxBlockState *gx_scheduler_block(const GxScheduler *scheduler)
{
    return &scheduler->block;
}

unsigned gx_scheduler_running_thread(const GxScheduler *scheduler)
{
    if (scheduler->is_loop_ready && !scheduler->loop.context.code)
        return scheduler->block.thread;
    for (unsigned i = 0; i < scheduler->n_threads; i++)
        if (!scheduler->threads[i].context.code)
            return i;
    return GX_UNKNOWN_THREAD;
}

guint64 gx_scheduler_barriers_passed(const GxScheduler *scheduler)
{
    return scheduler->progress.n_barriers;
}

gboolean gx_scheduler_is_in_thread(const GxScheduler *scheduler)
{
    return scheduler->home.context.code != NULL;
}

GX_ON_FIBER void gx_scheduler_abandon(GxScheduler *scheduler)
{
    scheduler->is_abandoned = TRUE;
    gx_context_switch(&(GxContext){0}, &scheduler->home.context);
}
