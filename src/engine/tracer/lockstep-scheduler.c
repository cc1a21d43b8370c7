#include "engine/tracer/lockstep-scheduler.h"

/* Warps take turns of this many steps, so that all have made progress if the block is cut short. */
#define TURN_STEPS 256
/* A lane that has polled the same flag this many times lets the other lanes go first. */
#define POLLS_BEFORE_YIELD 8
/* A block is stuck after this many rounds in which its threads have only polled. */
#define MAX_IDLE_ROUNDS 64
/* What starting and ending a thread costs, in steps. */
#define STEPS_PER_THREAD 3
/* How many units of GxThreads.work count as one step. */
#define WORK_PER_STEP 8

/* Each member has a bit for each lane. A lane is ready if it is alive, and neither at a barrier nor
 * waiting in a warp operation. */
typedef struct {
    guint32 alive, at_barrier, waiting;
} Warp;

struct GxLockstep {
    GxAccessChecker *checker;
    GxThreads *threads;
    Warp warps[GX_WARP];
    guint n_threads, n_warps;
    gint64 *steps;
    gboolean has_moved; /* in this round, some thread has done more than poll a flag */
    /* Instead of taking turns, each warp runs until it must wait, from the last warp down. */
    gboolean is_warp_by_warp;
    const GxThread *latest; /* the thread that moved last */
};

GxLockstep *gx_lockstep_new(GxAccessChecker *checker)
{
    GxLockstep self = {.checker = checker,
                       .threads =
                           gx_threads_new(checker->symbols, checker->hooks, checker->overruns)};
    return g_memdup2(&self, sizeof self);
}

void gx_lockstep_free(GxLockstep *lockstep)
{
    gx_threads_free(lockstep->threads);
    g_free(lockstep);
}

static GxThread *lanes_of(const GxLockstep *self, guint warp)
{
    return &self->threads->all[(gsize)warp * GX_WARP];
}

/* Returns the index of the user's line at which the thread stands, or from which it has called the
 * prelude. If there is none, it is the index of a line with no file and the number 0. */
static guint line_of(const GxLockstep *self, const GxThread *thread)
{
    GxSymbols *symbols = self->checker->symbols;
    guint32 site = gx_symbols_site(symbols, thread->step.pc);
    for (const GxCallFrame *frame = thread->step.frame; site & GX_SITE_NO_LINE && frame->caller;
         frame = frame->caller)
        site = gx_symbols_site(symbols, frame->call);
    return site & GX_SITE_NO_LINE ? gx_symbols_line(symbols, "", 0) : site & GX_SITE_LINE;
}

guint gx_lockstep_current_line(const GxLockstep *lockstep)
{
    return line_of(lockstep, lockstep->latest);
}

/* Returns whether faults of synchronisation are reported. Once a thread has been ended early, they
 * would only be consequences of that. */
static gboolean is_reporting(const GxLockstep *self)
{
    return !self->checker->has_lost_threads && !self->checker->is_rerun;
}

/* Returns where the thread stands, for a finding. */
static GxLaneAccess locate(const GxLockstep *self, const GxThread *thread)
{
    return (GxLaneAccess){self->checker->block, thread - self->threads->all, line_of(self, thread)};
}

static gboolean are_at_same_place(const GxThread *a, const GxThread *b)
{
    return a->step.pc == b->step.pc && a->step.frame == b->step.frame;
}

static void report_divergence(GxLockstep *self, GxDivergence divergence, const GxThread *thread,
                              const GxThread *other, guint absent)
{
    GxLaneAccess where = locate(self, thread), second = locate(self, other ? other : thread);
    if (is_reporting(self))
        gx_finding_log_divergence(self->checker->findings, divergence, &where, &second, absent);
}

/* Returns whether the thread goes on. At an overrun it is reported and ended, before it can damage
 * other variables. */
static gboolean is_alive(GxLockstep *self, const GxThread *thread)
{
    if (thread->step.event != GX_EVENT_OVERRUN)
        return thread->step.event != GX_EVENT_END;
    GxLaneAccess where = locate(self, thread);
    const GxOverrun *overrun = &self->threads->ended_at[where.thread];
    where.flags = gx_access_flags_of(overrun->event, FALSE);
    self->checker->has_lost_threads = TRUE;
    if (!self->checker->is_rerun)
        gx_finding_log_overrun(self->checker->findings, &where, overrun);
    return FALSE;
}

/* Runs each lane of the group to its next stop, which costs a step each. */
static void resume(GxLockstep *self, guint warp, guint32 group)
{
    *self->steps -= __builtin_popcount(group);
    GX_FOR_EACH_LANE (lane, group) {
        GxThread *thread = lanes_of(self, warp) + lane;
        if (G_UNLIKELY(self->checker->racing_stores[warp * GX_WARP + lane].bytes > 0))
            gx_access_checker_resume_store(self->checker, self->threads, thread);
        else
            gx_threads_resume(self->threads, thread);
        if (!is_alive(self, thread))
            self->warps[warp].alive &= ~(1U << lane);
    }
}

/* Completes a warp operation: each lane in the group gets the values of all. */
static void exchange(GxLockstep *self, guint warp, guint32 group)
{
    GxThread *lanes = lanes_of(self, warp);
    GX_FOR_EACH_LANE (lane, group) {
        self->threads->values[warp][lane] = lanes[lane].value;
        lanes[lane].exchange = (GxWaitResult){group, .values = self->threads->values[warp]};
    }
    if (!self->checker->is_rerun)
        gx_races_sync_lanes(self->checker->races, warp, group,
                            lanes[__builtin_ctz(group)].wait == GX_WAIT_WARP_BARRIER);
    self->warps[warp].waiting &= ~group;
    resume(self, warp, group);
}

/* Resumes each group of waiting lanes that is complete or, with `by_force`, every group. */
static void complete_warp_operations(GxLockstep *self, guint warp, gboolean by_force)
{
    const GxThread *lanes = lanes_of(self, warp);
    for (guint32 left = self->warps[warp].waiting; left;) {
        const GxThread *leader = &lanes[__builtin_ctz(left)];
        guint32 group = 0;
        GX_FOR_EACH_LANE (lane, left)
            group |= (guint32)(lanes[lane].mask == leader->mask && lanes[lane].wait == leader->wait)
                     << lane;
        guint32 missing = leader->mask & self->warps[warp].alive & ~group;
        left &= ~group;
        if (missing && by_force)
            report_divergence(self, GX_DIVERGENCE_LANES_MISSING, leader, NULL,
                              __builtin_popcount(missing));
        guint32 launched = (guint32)((1ULL << MIN(self->n_threads - warp * GX_WARP, GX_WARP)) - 1);
        if (!missing && leader->wait == GX_WAIT_WARP && leader->mask & launched & ~group &&
            is_reporting(self))
            self->checker->remark_lines.short_mask = (int)line_of(self, leader);
        if (!missing || by_force)
            exchange(self, warp, group);
    }
}

/* The group has reached a barrier or a warp operation. */
static void arrive(GxLockstep *self, guint warp, guint32 group)
{
    const GxThread *lanes = lanes_of(self, warp);
    GxWait wait = lanes[__builtin_ctz(group)].wait;
    if (wait == GX_WAIT_BARRIER) {
        self->warps[warp].at_barrier |= group;
    } else if (wait == GX_WAIT_ACTIVE) {
        exchange(self, warp, group);
    } else {
        GX_FOR_EACH_LANE (lane, group)
            if (!(lanes[lane].mask >> lane & 1))
                report_divergence(self, GX_DIVERGENCE_NOT_IN_MASK, &lanes[lane], NULL, 0);
        self->warps[warp].waiting |= group;
    }
}

/* Lets a lane make its atomic or volatile load. That is a poll if the lane has just used the same
 * address and the value does not change. Returns whether the lane has polled so often that it
 * should yield. */
static gboolean poll(GxLockstep *self, guint warp, guint lane)
{
    GxThread *thread = lanes_of(self, warp) + lane;
    const void *flag = (const void *)thread->step.address;
    gsize bytes = MIN(thread->step.bytes, sizeof(guint64));
    gboolean is_again =
        thread->step.address == thread->polled[0] || thread->step.address == thread->polled[1];
    guint64 before = 0;
    memcpy(&before, flag, bytes);
    thread->polled[1] = thread->polled[0];
    thread->polled[0] = thread->step.address;
    resume(self, warp, 1U << lane);
    thread->polls = is_again && memcmp(&before, flag, bytes) == 0 ? thread->polls + 1 : 0;
    self->has_moved |= thread->polls == 0;
    return thread->polls % POLLS_BEFORE_YIELD == POLLS_BEFORE_YIELD - 1;
}

/* Checks the group's access, and lets its lanes make it. Returns the lanes that should yield. */
static guint32 access_memory(GxLockstep *self, guint warp, guint32 group, guint32 site)
{
    const GxThread *lanes = lanes_of(self, warp), *leader = &lanes[__builtin_ctz(group)];
    GxWarpAccess access = {.event = leader->step.event,
                           .bytes = leader->step.bytes,
                           .pc = leader->step.pc,
                           .line = line_of(self, leader),
                           .in_prelude = (site & GX_SITE_PRELUDE) != 0,
                           .warp = warp,
                           .lanes = group};
    GX_FOR_EACH_LANE (lane, group)
        access.addresses[lane] = lanes[lane].step.address;
    guint32 lost = gx_access_checker_check(self->checker, &access), yielding = 0;
    self->warps[warp].alive &= ~lost;
    if (access.event != GX_EVENT_ATOMIC && access.event != GX_EVENT_VOLATILE_LOAD) {
        self->has_moved = TRUE;
        resume(self, warp, group & ~lost);
        return 0;
    }
    GX_FOR_EACH_LANE (lane, group & ~lost)
        yielding |= (guint32)poll(self, warp, lane) << lane;
    return yielding;
}

/* Returns the ready lanes that stand earliest in the code. */
static guint32 earliest_of(const GxThread *lanes, guint32 ready)
{
    const GxThread *leader = &lanes[__builtin_ctz(ready)];
    guint32 group = 0;
    GX_FOR_EACH_LANE (lane, ready) {
        const GxThread *thread = &lanes[lane];
        gboolean is_level =
            thread->order_pc == leader->order_pc && are_at_same_place(thread, leader);
        int order = is_level ? 0 : gx_thread_compare(thread, leader);
        if (order < 0) {
            leader = thread;
            group = 0;
        }
        group |= (guint32)(order <= 0) << lane;
    }
    return group;
}

/* The thread's shuffle reads a lane that takes no part, and is about to return the value at the
 * thread's `address` instead. A rerun may replace that value. */
static void read_absent_lane(GxLockstep *self, const GxThread *thread)
{
    GxAccessChecker *checker = self->checker;
    GxLaneAccess where = locate(self, thread);
    guint source = checker->variables->all->len + where.line;
    if (source >= checker->substitution.first && source < checker->substitution.end)
        memcpy((void *)thread->step.address, &checker->substitution.value,
               MIN(thread->step.bytes, sizeof checker->substitution.value));
    if (!is_reporting(self) || checker->has_read_absent_lane)
        return;
    checker->has_read_absent_lane = TRUE;
    checker->absent_reader = where;
    checker->remark_lines.absent_lane = (int)where.line;
}

/* Handles a step that is neither an access nor a wait. */
static void handle_event(GxLockstep *self, guint warp, guint32 group, guint32 site)
{
    GxAccessChecker *checker = self->checker;
    const GxThread *lanes = lanes_of(self, warp);
    GxEvent event = lanes[__builtin_ctz(group)].step.event;
    if (event == GX_EVENT_BRANCH) {
        if (checker->profiler && !(site & GX_SITE_PRELUDE)) {
            GxLineCounts *line = GX_LINE_AT(checker->inspection, site & GX_SITE_LINE);
            line->passes++;
            line->lanes += __builtin_popcount(group);
        }
        return;
    }
    GX_FOR_EACH_LANE (lane, group) {
        if (event == GX_EVENT_ABSENT_LANE)
            read_absent_lane(self, &lanes[lane]);
        else if (event == GX_EVENT_EXCHANGE)
            checker->is_exchanging[warp * GX_WARP + lane] = TRUE;
        else if (event == GX_EVENT_SPECULATIVE_READ && !checker->is_rerun)
            gx_access_checker_note_speculative_read(checker, warp * GX_WARP + lane,
                                                    lanes[lane].step.address);
        else if (!checker->is_rerun)
            gx_races_fence(checker->races, warp * GX_WARP + lane, event == GX_EVENT_FENCE);
    }
}

/* Charges the block for the work that is not counted as threads' steps, and returns the steps
 * left. */
static gint64 charge_work(GxLockstep *self)
{
    *self->steps -= self->checker->extra_steps + (gint64)(self->threads->work / WORK_PER_STEP);
    self->checker->extra_steps = 0;
    self->threads->work %= WORK_PER_STEP;
    return *self->steps;
}

/* Runs one warp for a turn. Returns whether it can go on in the next round, and sets `has_yielded`
 * if a lane has yielded. */
static gboolean take_turn(GxLockstep *self, guint index, gboolean *has_yielded)
{
    Warp *warp = &self->warps[index];
    const GxThread *lanes = lanes_of(self, index);
    guint32 yielding = 0;
    for (gint64 i = 0; (i < TURN_STEPS || self->is_warp_by_warp) && charge_work(self) > 0; i++) {
        guint32 ready = warp->alive & ~(warp->at_barrier | warp->waiting | yielding);
        if (!ready)
            break;
        guint32 group = earliest_of(lanes, ready);
        const GxThread *leader = self->latest = &lanes[__builtin_ctz(group)];
        guint32 site = gx_symbols_site(self->checker->symbols, leader->step.pc);
        if (leader->step.event == GX_EVENT_WAIT) {
            arrive(self, index, group);
        } else if (leader->step.event >= GX_EVENT_LOAD) {
            yielding |= access_memory(self, index, group, site);
        } else {
            handle_event(self, index, group, site);
            resume(self, index, group);
        }
        if (warp->waiting)
            complete_warp_operations(self, index, FALSE);
    }
    *has_yielded |= yielding != 0;
    return (warp->alive & ~(warp->at_barrier | warp->waiting)) != 0;
}

/* Call it when every thread that is alive waits at a barrier. Reports divergence, and returns the
 * sum of the threads' votes. */
static unsigned check_barrier(GxLockstep *self)
{
    const GxThread *first = NULL, *elsewhere = NULL;
    unsigned skipped = 0, returned = 0, votes = 0;
    for (guint i = 0; i < self->n_threads; i++) {
        const GxThread *thread = &self->threads->all[i];
        if (!(self->warps[i / GX_WARP].alive >> i % GX_WARP & 1)) {
            skipped += thread->ran_to_end;
            returned += !thread->ran_to_end;
            continue;
        }
        first = first ? first : thread;
        if (!elsewhere && !are_at_same_place(thread, first))
            elsewhere = thread;
        votes += thread->value;
    }
    if (elsewhere)
        report_divergence(self, GX_DIVERGENCE_OTHER_BARRIER, first, elsewhere, 0);
    else if (first && skipped > 0)
        report_divergence(self, GX_DIVERGENCE_SKIPPED, first, NULL, skipped);
    else if (first && returned > 0 && is_reporting(self))
        self->checker->remark_lines.skipped_barrier = (int)line_of(self, first);
    return votes;
}

/* Call it when no thread is ready. Completes the warp operations that lanes wait in or, if there
 * are none, the barrier. Returns whether any thread is alive. */
static gboolean unblock(GxLockstep *self)
{
    guint32 alive = 0, waiting = 0;
    for (guint i = 0; i < self->n_warps; i++) {
        alive |= self->warps[i].alive;
        waiting |= self->warps[i].waiting;
        complete_warp_operations(self, i, TRUE);
    }
    if (!alive || waiting)
        return alive != 0;

    unsigned votes = check_barrier(self);
    if (!self->checker->is_rerun) {
        gx_races_barrier(self->checker->races);
        self->checker->barriers++;
    }
    for (guint i = 0; i < self->n_warps; i++) {
        GX_FOR_EACH_LANE (lane, self->warps[i].alive)
            lanes_of(self, i)[lane].exchange.votes = votes;
        self->warps[i].at_barrier = 0;
        resume(self, i, self->warps[i].alive);
    }
    return TRUE;
}

GxBlockEnd gx_lockstep_run(GxLockstep *lockstep, const GxBlockState *block, GxRunThread run,
                           gint64 *steps, GError **error)
{
    lockstep->threads->substitution = lockstep->checker->substitution;
    guint count = gx_threads_start(lockstep->threads, block, run, error);
    if (count == 0)
        return GX_BLOCK_FAILED;
    lockstep->n_threads = count;
    lockstep->n_warps = (count + GX_WARP - 1) / GX_WARP;
    lockstep->steps = steps;
    lockstep->latest = lockstep->threads->all;
    gint64 late = *steps - *steps / 4;
    *steps -= (gint64)STEPS_PER_THREAD * count;
    memset(lockstep->warps, 0, sizeof lockstep->warps);
    for (guint i = 0; i < count; i++) {
        lockstep->warps[i / GX_WARP].alive |=
            (guint32)is_alive(lockstep, &lockstep->threads->all[i]) << i % GX_WARP;
        lockstep->checker->is_exchanging[i] = FALSE;
        lockstep->checker->racing_stores[i].bytes = 0;
    }

    for (guint idle_rounds = 0; idle_rounds < MAX_IDLE_ROUNDS;) {
        gboolean is_ready = FALSE, has_yielded = FALSE;
        lockstep->has_moved = FALSE;
        /* In the last quarter of its steps, a block goes warp by warp, so that at least one warp
         * reaches the kernel's end. A rerun always does, since the order of its warps must not
         * depend on how many steps each takes. */
        lockstep->is_warp_by_warp = *steps < late || lockstep->checker->is_rerun;
        for (guint i = 0; i < lockstep->n_warps; i++)
            is_ready |= take_turn(
                lockstep, lockstep->is_warp_by_warp ? lockstep->n_warps - 1 - i : i, &has_yielded);
        if (!is_ready && !unblock(lockstep))
            return GX_BLOCK_ENDED;
        if (*steps <= 0)
            return GX_BLOCK_CUT;
        idle_rounds = has_yielded && !lockstep->has_moved ? idle_rounds + 1 : 0;
    }
    return GX_BLOCK_STUCK;
}
