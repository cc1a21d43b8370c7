#include "engine/counter/thread-logs.h"

#include "common/device/warp.h"
#include "common/util/for-each.h"
#include "engine/counter/loop-shortening.h"
#include "engine/emulator/block-scheduler.h"
#include "engine/emulator/emulator.h"
#include "engine/emulator/fiber.h"

#include <glib/gi18n.h>

/* These are in events. A block that passes the first limit is run again with shorter loops. */
#define BLOCK_ALLOWANCE (256 << 10)
#define MAX_THREAD_ALLOWANCE 8192
#define FIRST_LIMIT 2500000
#define LAST_LIMIT 12000000
#define SHORTER_BY 8
#define PAGE_EFFORT 200
#define THREAD_EFFORT 8

typedef struct {
    guint64 *events;
    gint64 count, capacity;
    int block_site; /* the last one, or -1 */
    GxThreadLoops loops;
    unsigned index[3];
    GxThreadState *state; /* the scheduler's */
} Thread;

struct GxThreadLogs {
    const GxCountedKernel *kernel;
    const GxCountedCode *code;
    GxLoopShortening shortening;
    GxThreadLoops all_loops; /* owns the arrays into which each thread's `loops` points */
    gboolean has_shorter_loops, has_raised_limit;
    gint64 effort, limit;
    int out_of_bounds_at; /* the site at which a thread left its array, or -1 */
    int stopped_at;       /* the site at which the limit was passed, or -1 */

    GxBlockState block;     /* what the kernel sees */
    Thread *thread;         /* the one that is running */
    GxMemoryRegion *region; /* of the last access to global memory */
    Thread threads[GX_MAX_THREADS];
};

/* A hook has no room for an argument that points to the logs. */
static GxThreadLogs *current;
/* This is kept, since a new one would have to map and touch a thousand stacks. */
static GxScheduler *scheduler;

GX_ON_FIBER static inline void append(Thread *thread, guint64 event)
{
    if (G_UNLIKELY(thread->count == thread->capacity)) {
        thread->capacity = MAX(2 * thread->capacity, 32);
        thread->events = g_renew(guint64, thread->events, thread->capacity);
    }
    thread->events[thread->count++] = event;
}

GX_ON_FIBER static void resume(GxThreadLogs *self, Thread *thread)
{
    self->thread = thread;
    self->block.thread = thread - self->threads;
    memcpy(self->kernel->hooks->thread_index, thread->index, sizeof thread->index);
}

GX_ON_FIBER static const GxWaitResult *wait(GxBlockState *block, GxWait kind, unsigned mask,
                                            unsigned long long value)
{
    GxThreadLogs *self = current;
    Thread *thread = self->thread;
    thread->state->value = value;
    gx_thread_state_wait(thread->state, kind, mask);
    resume(self, thread);
    return &thread->state->result;
}

/* Ends the running thread where it is, and never returns. */
GX_ON_FIBER __attribute__((noinline)) static void end_thread(GxThreadLogs *self)
{
    gx_thread_state_wait(self->thread->state, GX_WAIT_END, 0);
}

/* Begins or repeats the loop, and those around it, if they start at this site. Returns the rank
 * that the site has then. */
GX_ON_FIBER static int enter_loops(const GxCountedCode *code, Thread *thread, int index,
                                   int innermost)
{
    int rank = GX_SITE_AT(code, index)->rank, first_new = G_MAXINT;
    for (int at = innermost; at >= 0 && GX_COUNTED_LOOP_AT(code, at)->first_site == index;
         at = GX_COUNTED_LOOP_AT(code, at)->parent) {
        const GxCountedLoop *loop = GX_COUNTED_LOOP_AT(code, at);
        GxLoopRun *run = &thread->loops.runs[loop->depth];
        gboolean is_continued =
            loop->continues_parent &&
            (loop[-1].first_site == index ? gx_counted_loop_has(loop - 1, thread->block_site)
                                          : run[-1].iterations > 1);
        if (is_continued || gx_counted_loop_has(loop, thread->block_site)) {
            run->iterations++;
            rank = loop->repeat_rank;
            if (loop->continues_parent)
                run[-1].weight = run->weight;
            break;
        }
        first_new = loop->depth;
    }
    for (int depth = first_new; depth <= GX_COUNTED_LOOP_AT(code, innermost)->depth; depth++)
        gx_loop_run_begin(&thread->loops.runs[depth],
                          depth > 0 ? MAX(thread->loops.runs[depth - 1].weight, 1) : 1,
                          thread->count);
    return rank;
}

GX_ON_FIBER static guint64 enter_block(GxThreadLogs *self, int index, const GxSite *site)
{
    Thread *thread = self->thread;
    union {
        float weight;
        guint32 bits;
    } payload = {.weight = 1};
    int rank = site->rank;
    if (site->loop >= 0) {
        const GxCountedLoop *loop = GX_COUNTED_LOOP_AT(self->code, site->loop);
        if (index == loop->first_site)
            rank = enter_loops(self->code, thread, index, site->loop);
        payload.weight = MAX(thread->loops.runs[loop->depth].weight, 1);
    }
    thread->block_site = index;
    return (guint64)rank << GX_LOCATION_BITS | payload.bits;
}

/* Returns -1 for an address beside an array. */
GX_ON_FIBER static gint64 locate(GxThreadLogs *self, guintptr address, gsize bytes)
{
    const GxModuleLayout *layout = &self->kernel->layout;
    if (address - layout->thread_local_start < layout->thread_local_bytes)
        return (gint64)GX_SPACE_SHARED << GX_OFFSET_BITS |
               (gint64)(address - layout->thread_local_start);
    GxMemoryRegion *region = self->region;
    if (!region || address - region->low >= region->high - region->low)
        region = gx_memory_map_find(self->kernel->memory, address);
    if (!region || region->index >= GX_SPACE_LOCAL) {
        GxSpace space =
            address - layout->start < layout->bytes ? GX_SPACE_CONSTANT : GX_SPACE_LOCAL;
        return (gint64)space << GX_OFFSET_BITS | (guint32)address;
    }
    self->region = region;
    gsize offset = address - (guintptr)region->start;
    if (offset >= region->bytes || bytes > region->bytes - offset) {
        /* A branch that the counter has chosen may use an index that the kernel never would. */
        gboolean may_wrap =
            self->thread->loops.has_reversed_condition &&
            gx_memory_map_allow_access(self->kernel->memory, region, address, bytes);
        return may_wrap ? (gint64)region->index << GX_OFFSET_BITS | (gint64)(offset % region->bytes)
                        : -1;
    }
    if (region->contents.is_large)
        self->effort += PAGE_EFFORT * (gint64)gx_memory_region_touch_finely(region, offset, bytes);
    return (gint64)region->index << GX_OFFSET_BITS | (gint64)offset;
}

/* Raises the limit, once in a run, if the threads work in step and their outermost loop has already
 * been cut short. Running the block again would then gain little. */
GX_ON_FIBER static gboolean may_go_on(GxThreadLogs *self, const GxSite *site)
{
    if (self->has_raised_limit || self->has_shorter_loops || self->stopped_at >= 0 ||
        site->loop < 0 || !self->kernel->can_wait || self->thread->loops.runs[0].last_test < 0)
        return FALSE;
    self->limit += LAST_LIMIT - FIRST_LIMIT;
    return self->has_raised_limit = TRUE;
}

GX_ON_FIBER static int notify(unsigned long first, unsigned long second, unsigned hook)
{
    GxThreadLogs *self = current;
    int index = self->code->site_of_hook[hook / 2];
    if (index < 0)
        return 0;
    const GxSite *site = GX_SITE_AT(self->code, index);
    Thread *thread = self->thread;
    if (site->kind == GX_SITE_LOOP_TEST || site->kind == GX_SITE_COUNTER_TEST)
        return hook % 2 && gx_loop_shortening_test(&self->shortening, &thread->loops, index,
                                                   first - second, thread->count);

    if (G_UNLIKELY(++self->effort > self->limit) && !may_go_on(self, site)) {
        self->stopped_at = self->stopped_at < 0 ? index : self->stopped_at;
        end_thread(self);
    }
    if (site->kind == GX_SITE_BLOCK) {
        append(thread, enter_block(self, index, site));
        return 0;
    }
    gint64 location = locate(self, first, site->bytes);
    if (location < 0) {
        self->out_of_bounds_at = self->out_of_bounds_at < 0 ? index : self->out_of_bounds_at;
        end_thread(self);
    }
    append(thread, (guint64)site->rank << GX_LOCATION_BITS | (guint64)location);
    /* The thread may be waiting for another to change the value. */
    if (site->is_volatile)
        wait(&self->block, GX_WAIT_NONE, 0, 0);
    return 0;
}

GX_ON_FIBER static void run_thread(GxThreadState *state)
{
    GxThreadLogs *self = current;
    const unsigned *size = self->block.block_size;
    unsigned number = state->index[0] + size[0] * (state->index[1] + size[1] * state->index[2]);
    self->threads[number].state = state;
    resume(self, &self->threads[number]);
    self->kernel->run(&self->block, number);
    end_thread(self);
}

/* Runs the block to its end. A barrier that breaks the rules is passed, since shortened loops can
 * cause that in a kernel that is right. */
static gboolean run_threads(const GxBlockState *block, GError **error)
{
    gx_scheduler_prepare(scheduler, block, run_thread);
    GxBlockStatus status = gx_scheduler_run(scheduler, block->block_index, GX_START_ON_FIBERS);
    while (status == GX_BLOCK_SPINS || status == GX_BLOCK_HAS_NOTE ||
           status == GX_BLOCK_WAITS_FOR_GRID)
        status = gx_scheduler_resume(scheduler);
    if (status == GX_BLOCK_FINISHED)
        return TRUE;
    g_autofree char *message = gx_scheduler_explain(scheduler, status).message;
    return gx_fail(error, GX_ERROR_FAILED, "%s", message);
}

static gsize count_movements(const GxThreadLogs *self)
{
    return (gsize)self->code->n_moving_tests * self->shortening.depths;
}

static int line_of(const GxThreadLogs *self, int site)
{
    return g_array_index(self->code->lines, GxCodeLine, GX_SITE_AT(self->code, site)->line).line;
}

static gboolean run_once(GxThreadLogs *self, int only, GError **error)
{
    GxCountedModule *hooks = self->kernel->hooks;
    const unsigned *size = self->block.block_size;
    unsigned count = only < 0 ? size[0] * size[1] * size[2] : 1;
    for (unsigned i = 0; i < count; i++) {
        Thread *thread = &self->threads[i];
        unsigned number = only < 0 ? i : (unsigned)only;
        thread->count = 0;
        thread->block_site = -1;
        thread->loops.has_reversed_condition = FALSE;
        thread->loops.left_loop = -1;
        thread->index[0] = number % size[0];
        thread->index[1] = number / size[0] % size[1];
        thread->index[2] = number / size[0] / size[1];
    }
    self->effort += (gint64)THREAD_EFFORT * count;
    self->limit = self->effort + (self->has_shorter_loops ? LAST_LIMIT : FIRST_LIMIT);
    self->stopped_at = self->out_of_bounds_at = -1;
    self->shortening.is_surveying = only >= 0;
    memset(self->all_loops.movements, 0, count * count_movements(self) * sizeof(GxTestMovement));
    self->has_raised_limit = FALSE;

    GxBlockState scheduled = self->block;
    if (only >= 0)
        scheduled.block_size[0] = scheduled.block_size[1] = scheduled.block_size[2] = 1;
    GxCountedModule idle = *hooks;
    hooks->notify = notify;
    hooks->block = &self->block;
    memcpy(hooks->block_index, self->block.block_index, sizeof hooks->block_index);
    memcpy(hooks->block_size, self->block.block_size, sizeof hooks->block_size);
    memcpy(hooks->grid_size, self->block.grid_size, sizeof hooks->grid_size);
    gx_watched_block = &self->block;
    gboolean ran = run_threads(&scheduled, error);
    gx_watched_block = NULL;
    *hooks = idle;
    for (unsigned i = 0; i < count; i++)
        append(&self->threads[i], GX_END_EVENT);
    return ran;
}

gboolean gx_thread_logs_run(GxThreadLogs *logs, const GxShape *position, int only, GError **error)
{
    for (int i = 0; i < 3; i++)
        logs->block.block_index[i] = (unsigned)position->n[i];
    if (!run_once(logs, only, error))
        return FALSE;
    if (logs->stopped_at >= 0 && !logs->has_shorter_loops) {
        logs->has_shorter_loops = TRUE;
        logs->shortening.allowance /= SHORTER_BY;
        for (guint i = 0; i < logs->code->loops->len; i++)
            logs->shortening.decisions[i].cut = logs->shortening.decisions[i].passed = 0;
        if (!run_once(logs, only, error))
            return FALSE;
    }
    if (logs->out_of_bounds_at >= 0)
        return gx_fail(error, GX_ERROR_FAILED,
                       _("A thread that was counted goes outside its array on line %d."),
                       line_of(logs, logs->out_of_bounds_at));
    return logs->stopped_at < 0 || gx_fail(error, GX_ERROR_FAILED,
                                           _("The loop at line %d runs too long to be followed, "
                                             "and its length cannot be worked out beforehand."),
                                           line_of(logs, logs->stopped_at));
}

void gx_thread_logs_note_surveyed(GxThreadLogs *logs, int loop)
{
    logs->shortening.decisions[loop].is_surveyed = TRUE;
}

const guint64 *gx_thread_logs_events(const GxThreadLogs *logs, guint thread)
{
    return logs->threads[thread].events;
}

gint64 gx_thread_logs_effort(const GxThreadLogs *logs)
{
    return logs->effort;
}

GxThreadLogs *gx_thread_logs_new(const GxCountedKernel *kernel, const GxLaunch *launch)
{
    GxThreadLogs *self = current = g_new0(GxThreadLogs, 1);
    gint64 threads = (gint64)gx_shape_volume(&launch->block);
    scheduler = scheduler ? scheduler : gx_scheduler_new(TRUE);
    self->kernel = kernel;
    self->code = kernel->code;
    self->shortening =
        (GxLoopShortening){.code = self->code,
                           .decisions = g_new0(GxLoopDecision, self->code->loops->len + 1),
                           .allowance = MIN(BLOCK_ALLOWANCE / threads, MAX_THREAD_ALLOWANCE)};
    int depths = 1;
    GX_FOR_ALL (const GxCountedLoop, loop, self->code->loops)
        depths = MAX(depths, loop->depth + 1);
    self->shortening.depths = depths;
    self->all_loops =
        (GxThreadLoops){.runs = g_new0(GxLoopRun, threads * depths),
                        .movements = g_new0(GxTestMovement, threads * count_movements(self) + 1)};
    for (gint64 i = 0; i < threads; i++)
        self->threads[i].loops =
            (GxThreadLoops){.runs = &self->all_loops.runs[i * depths],
                            .movements = &self->all_loops.movements[i * count_movements(self)]};

    self->block = (GxBlockState){.arguments = launch->arguments, .wait = wait};
    for (int i = 0; i < 3; i++) {
        self->block.block_size[i] = (unsigned)launch->block.n[i];
        self->block.grid_size[i] = (unsigned)launch->grid.n[i];
    }
    return self;
}

void gx_thread_logs_free(GxThreadLogs *logs)
{
    for (gsize i = 0; i < G_N_ELEMENTS(logs->threads); i++)
        g_free(logs->threads[i].events);
    g_free(logs->all_loops.runs);
    g_free(logs->all_loops.movements);
    g_free(logs->shortening.decisions);
    g_free(logs);
    current = NULL;
}
