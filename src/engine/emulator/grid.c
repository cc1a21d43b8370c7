#include "engine/emulator/grid.h"

#include "engine/emulator/block-scheduler.h"
#include "engine/emulator/host-threads.h"
#include "engine/emulator/memory-copies.h"
#include "engine/host/module-loader.h"

#include <glib/gi18n.h>

/* Only this many host threads get guard pages under their fibers' stacks. More would use up the
 * 65,530 mappings that Linux allows. */
#define GUARDED_CORES 16
/* In a launch of at most this many threads, and in the first and last block of any other, the
 * running thread is always known. That is slow, so a core does it only for so many threads. */
#define SMALL_LAUNCH_THREADS (1 << 16)
#define MAX_WATCHED_THREADS (1 << 22)
/* No card holds more threads at once. */
#define MAX_RESIDENT_THREADS ((guint64)256 * 2048)

typedef struct {
    const GxGrid *grid;
    GxGridOutcome *outcome;
    guint64 n_blocks, n_threads; /* the latter in a block */
    guint64 batch;               /* how many blocks a core takes at a time */
    guint64 max_set_aside;       /* on one core */
    guint64 *taken;              /* how many blocks the cores have taken */
    int is_stopped;

    GMutex lock; /* for the outcome, and the rest */
    GCond has_changed;
    guint64 n_finished, n_waiting; /* as far as the cores have said */
    guint n_grid_barriers;         /* that have opened */
    GxGridOutcome grid_barrier;    /* a place where a block waits for the grid */
} Launch;

/* One host thread's part in a launch. */
typedef struct {
    Launch *launch;
    GxScheduler *scheduler;
    guint64 next, end; /* the blocks that it has taken and not yet started */
    guint64 n_finished;
    /* Blocks that are set aside, as GByteArrays: those that can go on, and those that wait for the
     * grid. A block stays on its core, since it may hold the addresses of its shared memory. */
    GQueue runnable, waiting;
} Core;

static _Thread_local GxScheduler *own_scheduler;
static _Thread_local guint64 n_watched_threads;
static gboolean was_located;
static guint64 blocks_taken, blocks_in_all;

void gx_grid_outcome_clear(GxGridOutcome *outcome)
{
    g_clear_pointer(&outcome->message, g_free);
    g_clear_pointer(&outcome->remark, g_free);
}

static GxScheduler *get_scheduler(void)
{
    static GPrivate owner = G_PRIVATE_INIT((GDestroyNotify)gx_scheduler_free);
    static int n_made;
    if (!own_scheduler) {
        own_scheduler = gx_scheduler_new(g_atomic_int_add(&n_made, 1) < GUARDED_CORES);
        g_private_set(&owner, own_scheduler);
    }
    return own_scheduler;
}

GxGridPlace gx_grid_place_of(const GxBlockState *block, unsigned thread)
{
    const unsigned *size = block->block_size, *index = block->block_index;
    GxGridPlace place = {.block = {index[0], index[1], index[2]},
                         .is_thread_known = thread != GX_UNKNOWN_THREAD};
    if (place.is_thread_known) {
        place.thread[0] = thread % size[0];
        place.thread[1] = thread / size[0] % size[1];
        place.thread[2] = thread / size[0] / size[1];
    }
    return place;
}

static GxGridOutcome outcome_of(const Core *core, GxGridStatus status, const GxBlockNote *note)
{
    return (GxGridOutcome){.status = status,
                           .message = note->message,
                           .place =
                               gx_grid_place_of(gx_scheduler_block(core->scheduler), note->thread),
                           .code = note->code,
                           .line = note->line};
}

/* Keeps the first failure that stops the launch, or else the first. Takes the message. The lock
 * must be held. */
static void record_failure(Launch *launch, GxGridOutcome failure)
{
    GxGridOutcome *outcome = launch->outcome;
    gboolean stops =
        failure.status != GX_GRID_BROKEN_BARRIER || launch->grid->stops_at_broken_barrier;
    if (launch->is_stopped || (outcome->status != GX_GRID_DONE && !stops)) {
        g_free(failure.message);
        return;
    }
    g_free(outcome->message);
    failure.remark = outcome->remark;
    *outcome = failure;
    g_atomic_int_set(&launch->is_stopped, stops);
    g_cond_broadcast(&launch->has_changed);
}

/* Deals with every status but GX_BLOCK_FINISHED and GX_BLOCK_SPINS. */
static void record_status(Core *core, GxBlockStatus status)
{
    Launch *launch = core->launch;
    GxBlockNote note = gx_scheduler_explain(core->scheduler, status);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launch->lock);
    if (status == GX_BLOCK_ABANDONED) {
        gx_host_threads_recover();
        record_failure(launch, outcome_of(core, GX_GRID_ENDED, &note));
    } else if (status == GX_BLOCK_NO_MEMORY) {
        record_failure(launch, outcome_of(core, GX_GRID_NO_MEMORY, &note));
    } else if (status == GX_BLOCK_STUCK) {
        record_failure(launch, outcome_of(core, GX_GRID_STUCK, &note));
    } else if (status == GX_BLOCK_WAITS_FOR_GRID && !launch->grid->is_cooperative) {
        g_free(note.message);
        note.message = g_strdup(_("A barrier for the whole grid needs a cooperative launch. Launch "
                                  "the kernel with cudaLaunchCooperativeKernel()."));
        record_failure(launch, outcome_of(core, GX_GRID_NOT_COOPERATIVE, &note));
    } else if (note.is_fault && note.message) {
        record_failure(launch, outcome_of(core, GX_GRID_BROKEN_BARRIER, &note));
    } else if (status == GX_BLOCK_WAITS_FOR_GRID) {
        launch->grid_barrier = outcome_of(core, GX_GRID_STUCK, &note);
    } else if (!launch->outcome->remark) {
        launch->outcome->remark = note.message;
    } else {
        g_free(note.message);
    }
}

/* Shared memory is the module's thread-local storage. Most of its buffer for dynamic shared memory
 * is not in use. */
static void set_aside(Core *core, GQueue *queue)
{
    const GxBlockState *block = gx_scheduler_block(core->scheduler);
    const char *start = (const char *)block->shared_start, *end = start + block->shared_bytes;
    const char *dynamic = block->dynamic_shared;
    GByteArray *copies = g_byte_array_new();
    if (dynamic >= start && dynamic < end) {
        gx_memory_copies_add(copies, start, dynamic + core->launch->grid->shared_bytes);
        start = dynamic + GX_DYNAMIC_SHARED_BYTES;
    }
    gx_memory_copies_add(copies, start, end);
    gx_scheduler_set_aside(core->scheduler, copies);
    g_queue_push_tail(queue, copies);
}

/* Returns whether the core has a block to start, and room for it beside `more` others. */
static gboolean can_start_block(Core *core, guint more)
{
    const Launch *launch = core->launch;
    if (core->runnable.length + core->waiting.length + more >= launch->max_set_aside)
        return FALSE;
    if (core->next == core->end &&
        __atomic_load_n(launch->taken, __ATOMIC_RELAXED) < launch->n_blocks) {
        guint64 first = __atomic_fetch_add(launch->taken, launch->batch, __ATOMIC_RELAXED);
        core->next = MIN(first, launch->n_blocks);
        core->end = MIN(first + launch->batch, launch->n_blocks);
    }
    return core->next < core->end;
}

static GxBlockStatus start_block(Core *core)
{
    const Launch *launch = core->launch;
    const unsigned *size = launch->grid->grid;
    guint64 number = core->next++, row = number / size[0];
    const unsigned index[] = {number % size[0], row % size[1], row / size[1]};
    /* Most faults happen in the first or the last block. */
    gboolean is_watched = n_watched_threads < MAX_WATCHED_THREADS &&
                          (number == 0 || number + 1 == launch->n_blocks ||
                           launch->n_blocks <= SMALL_LAUNCH_THREADS / launch->n_threads);
    n_watched_threads += is_watched ? launch->n_threads : 0;
    return gx_scheduler_run(core->scheduler, index,
                            is_watched ? GX_START_ONE_BY_ONE : GX_START_FASTEST);
}

/* Goes on with a block until it has finished or is set aside, or the launch has stopped. A block
 * that spins may wait for one that a GPU would be running beside it, so it makes way. */
static void follow_block(Core *core, GxBlockStatus status)
{
    for (; status != GX_BLOCK_FINISHED; status = gx_scheduler_resume(core->scheduler)) {
        if (status != GX_BLOCK_SPINS)
            record_status(core, status);
        if (g_atomic_int_get(&core->launch->is_stopped))
            return;
        if (status == GX_BLOCK_WAITS_FOR_GRID) {
            set_aside(core, &core->waiting);
            return;
        }
        if (status == GX_BLOCK_SPINS && (core->runnable.length > 0 || can_start_block(core, 1))) {
            set_aside(core, &core->runnable);
            return;
        }
    }
    core->n_finished++;
}

/* Tells the other cores that all of this one's blocks have finished or wait for the grid, and waits
 * for the grid with them. Returns whether any block can then go on. */
static gboolean wait_for_grid(Core *core)
{
    Launch *launch = core->launch;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launch->lock);
    guint opened = launch->n_grid_barriers;
    launch->n_finished += core->n_finished;
    launch->n_waiting += core->waiting.length;
    core->n_finished = 0;
    if (launch->n_waiting > 0 && launch->n_finished > 0) {
        launch->grid_barrier.status = GX_GRID_STUCK;
        launch->grid_barrier.message =
            g_strdup(_("Some blocks wait at this barrier for the whole grid, but others have ended "
                       "without reaching it. Every block must reach it."));
        record_failure(launch, launch->grid_barrier);
    } else if (launch->n_waiting == launch->n_blocks) {
        launch->n_waiting = 0;
        launch->n_grid_barriers++;
        g_cond_broadcast(&launch->has_changed);
    }
    while (core->waiting.length > 0 && opened == launch->n_grid_barriers && !launch->is_stopped)
        g_cond_wait(&launch->has_changed, &launch->lock);
    core->runnable = core->waiting;
    g_queue_init(&core->waiting);
    return core->runnable.length > 0;
}

static void run_blocks(gpointer data)
{
    Core core = {.launch = data, .scheduler = get_scheduler()};
    const GxGrid *grid = core.launch->grid;
    GxBlockState block = {.arguments = grid->arguments, .is_cooperative = grid->is_cooperative};
    memcpy(block.block_size, grid->block, sizeof grid->block);
    memcpy(block.grid_size, grid->grid, sizeof grid->grid);
    GxModuleRange shared = gx_module_thread_storage(grid->run);
    block.shared_start = (guintptr)shared.start;
    block.shared_bytes = shared.bytes;
    gx_scheduler_prepare(core.scheduler, &block, grid->run);

    while (!g_atomic_int_get(&core.launch->is_stopped)) {
        if (can_start_block(&core, 0)) {
            follow_block(&core, start_block(&core));
        } else if (core.runnable.length > 0) {
            g_autoptr(GByteArray) copies = g_queue_pop_head(&core.runnable);
            gx_memory_copies_restore(copies);
            follow_block(&core, gx_scheduler_resume(core.scheduler));
        } else if (!wait_for_grid(&core)) {
            break;
        }
    }
    g_queue_clear_full(&core.runnable, (GDestroyNotify)g_byte_array_unref);
    g_queue_clear_full(&core.waiting, (GDestroyNotify)g_byte_array_unref);
}

gboolean gx_grid_run(const GxGrid *grid, GxGridOutcome *outcome)
{
    static GMutex one_at_a_time;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker =
        grid->is_nested ? NULL : g_mutex_locker_new(&one_at_a_time);
    guint64 taken_alone = 0;
    *outcome = (GxGridOutcome){0};
    Launch launch = {.grid = grid,
                     .outcome = outcome,
                     .taken = grid->is_nested ? &taken_alone : &blocks_taken,
                     .n_blocks = (guint64)grid->grid[0] * grid->grid[1] * grid->grid[2],
                     .n_threads = (guint64)grid->block[0] * grid->block[1] * grid->block[2]};
    guint64 n_cores =
        launch.n_blocks > 1 && !grid->is_nested ? MIN(gx_host_threads_count(), launch.n_blocks) : 1;
    /* Few enough to keep the cores evenly busy, and enough that they seldom contend for more. */
    launch.batch = grid->is_cooperative ? 1 : CLAMP(launch.n_blocks / 16 / n_cores, 1, 256);
    guint64 resident =
        grid->is_cooperative ? launch.n_blocks : MAX_RESIDENT_THREADS / MAX(launch.n_threads, 64);
    launch.max_set_aside = (resident + n_cores - 1) / n_cores;
    g_mutex_init(&launch.lock);
    g_cond_init(&launch.has_changed);

    if (grid->is_nested) {
        gx_host_threads_set_up();
        run_blocks(&launch);
    } else {
        __atomic_store_n(&blocks_taken, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&blocks_in_all, launch.n_blocks, __ATOMIC_RELAXED);
        gx_host_threads_run(run_blocks, &launch, n_cores - 1);
        __atomic_store_n(&blocks_in_all, 0, __ATOMIC_RELAXED);
    }

    g_mutex_clear(&launch.lock);
    g_cond_clear(&launch.has_changed);
    return outcome->status == GX_GRID_DONE;
}

gboolean gx_grid_locate(GxGridPlace *place)
{
    if (!own_scheduler || !gx_scheduler_is_in_thread(own_scheduler))
        return FALSE;
    if (!g_atomic_int_get(&was_located))
        g_atomic_int_set(&was_located, TRUE);
    if (place) {
        *place = gx_grid_place_of(gx_scheduler_block(own_scheduler),
                                  gx_scheduler_running_thread(own_scheduler));
        place->n_barriers = gx_scheduler_barriers_passed(own_scheduler);
    }
    return TRUE;
}

gboolean gx_grid_take_was_located(void)
{
    return __atomic_exchange_n(&was_located, FALSE, __ATOMIC_SEQ_CST);
}

void gx_grid_end(void)
{
    gx_scheduler_abandon(own_scheduler);
}

void gx_grid_progress(guint64 *started, guint64 *total)
{
    *total = __atomic_load_n(&blocks_in_all, __ATOMIC_RELAXED);
    guint64 taken = __atomic_load_n(&blocks_taken, __ATOMIC_RELAXED);
    *started = MIN(taken, *total);
}
