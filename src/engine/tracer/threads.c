#include "engine/tracer/threads.h"

#include "common/util/error.h"
#include "engine/emulator/emulator.h"

#include <glib/gi18n.h>

/* The work of one deferred check, and the bytes that are cleared for one unit of work. */
#define DEFERRED_WORK 16
#define BYTES_PER_WORK 64

/* A global, because the hooks have no argument to pass it in. */
static GxThreads *running;

/* Suspends the thread, so that gx_threads_resume() handles the step on the scheduler's stack. */
GX_ON_FIBER static void defer(GxThreads *self, GxThread *thread, const GxThreadStep *step)
{
    self->deferred = *step;
    self->has_deferred = TRUE;
    gx_fiber_suspend(thread->fiber);
}

/* Moves the thread to the callee's frame, which is created at the first such call. */
GX_ON_FIBER static void enter_frame(GxThreads *self, GxThread *thread, GxThreadStep *step)
{
    GxCallFrame *frame = thread->step.frame->callees;
    while (frame && (frame->call != step->address || frame->entry != step->pc))
        frame = frame->next;
    if (thread->lost_frames > 0 || (!frame && self->n_frames == GX_MAX_FRAMES)) {
        thread->lost_frames++;
        return;
    }
    if (!frame) {
        frame = &self->frames[self->n_frames++];
        *frame = (GxCallFrame){.caller = thread->step.frame,
                               .next = thread->step.frame->callees,
                               .call = step->address,
                               .entry = step->pc,
                               .number = self->n_frames,
                               .depth = thread->step.frame->depth + 1};
        thread->step.frame->callees = frame;
    }
    thread->step.frame = frame;
    thread->branch = thread->jumped_from = 0;
    if (!frame->is_known || (frame->function && frame->function->has_user_locals)) {
        self->is_new_frame = TRUE;
        defer(self, thread, step);
    }
}

GX_ON_FIBER static void leave_frame(GxThread *thread)
{
    thread->branch = thread->step.frame->call;
    thread->jumped_from = 0;
    if (thread->lost_frames > 0)
        thread->lost_frames--;
    else
        thread->step.frame = thread->step.frame->caller;
}

/* Returns whether the access is to global or shared memory, and not to the thread's stack, a
 * built-in or constant variable, or the tracer's data that the prelude reads. Accesses to the stack
 * and the module are checked for overruns on the way. */
GX_ON_FIBER static inline gboolean is_traced_access(GxThreads *self, GxThread *thread,
                                                    const GxThreadStep *step)
{
    const GxFiber *fiber = thread->fiber;
    gboolean is_stack = step->address - (guintptr)fiber->stack < fiber->usable;
    if (!is_stack && step->address - self->symbols->start >= self->symbols->bytes)
        return step->address - (guintptr)self >= sizeof *self;
    if (is_stack && thread->lost_frames > 0)
        return FALSE;
    GxSiteCache *site = gx_overruns_site(self->overruns, step);
    if (!gx_overruns_is_cached(site, step, is_stack ? (guintptr)fiber->stack + fiber->usable : 0))
        defer(self, thread, step);
    return site->is_global;
}

/* The hook that the compiled kernel calls at each event. Threads do not stop in the first frame,
 * where the prelude unpacks the kernel's arguments. */
GX_ON_FIBER static void notify(const void *pc, GxEvent event, const void *address,
                               unsigned long bytes)
{
    GxThreads *self = running;
    GxThread *thread = self->current;
    if (!thread)
        return;
    GxThreadStep step = {thread->step.frame, (guintptr)pc, event, (guintptr)address, bytes};
    gboolean stops = thread->step.frame->depth > 1;
    self->work++;
    if (G_UNLIKELY(event == GX_EVENT_BAD_INDEX || thread->has_bad_indices))
        defer(self, thread, &step);
    if (event >= GX_EVENT_LOAD) {
        stops = stops && is_traced_access(self, thread, &step);
    } else if (event == GX_EVENT_BRANCH) {
        thread->jumped_from = step.pc <= thread->branch ? thread->branch : thread->jumped_from;
        thread->branch = step.pc;
        stops = stops && !(self->symbols->sites[step.pc - self->symbols->start] & GX_SITE_PRELUDE);
    } else if (event == GX_EVENT_CALL) {
        enter_frame(self, thread, &step);
    } else if (event == GX_EVENT_RETURN) {
        leave_frame(thread);
    }
    if (stops && event >= GX_EVENT_BRANCH) {
        thread->step = step;
        gx_fiber_suspend(thread->fiber);
    }
}

/* The hook for barriers and warp operations. The thread counts as standing where the prelude's
 * gx_wait() was called. */
GX_ON_FIBER static const GxWaitResult *wait_hook(GxBlockState *block, GxWait kind, unsigned mask,
                                                 unsigned long long value)
{
    GxThread *thread = running->current;
    GxCallFrame *frame = thread->step.frame;
    if (kind == GX_WAIT_NONE)
        return &thread->exchange;
    thread->step.pc = frame->call;
    thread->step.frame = frame->caller;
    thread->step.event = GX_EVENT_WAIT;
    thread->wait = kind;
    thread->mask = mask;
    thread->value = value;
    gx_fiber_suspend(thread->fiber);
    thread->step.frame = frame;
    return &thread->exchange;
}

GX_ON_FIBER static void run_thread(gpointer data)
{
    GxThreads *self = data;
    GxThread *thread = self->current;
    self->run(&self->block, thread - self->all);
    thread->step.event = GX_EVENT_END;
    gx_fiber_suspend(thread->fiber);
}

GxThreads *gx_threads_new(const GxSymbols *symbols, GxTraceHooks *hooks, GxOverruns *overruns)
{
    running = g_new0(GxThreads, 1);
    running->symbols = symbols;
    running->hooks = hooks;
    running->overruns = overruns;
    running->n_frames = 1;
    hooks->notify = notify;
    return running;
}

static void free_fibers(GxThreads *self)
{
    for (guint i = 0; i < GX_MAX_THREADS; i++)
        g_clear_pointer(&self->all[i].fiber, gx_fiber_free);
}

void gx_threads_free(GxThreads *threads)
{
    free_fibers(threads);
    threads->hooks->notify = NULL;
    gx_watched_block = NULL;
    g_free(threads);
}

/* Returns the value for the thread's `order_pc`. */
static guintptr order_pc_of(GxThreads *self, const GxThread *thread)
{
    if (thread->jumped_from < thread->step.pc)
        return thread->step.pc;
    if (self->jump.from != thread->jumped_from || self->jump.to != thread->step.pc) {
        self->jump.from = thread->jumped_from;
        self->jump.to = thread->step.pc;
        self->jump.end = gx_symbols_loop_end(self->symbols, thread->step.pc, thread->jumped_from);
    }
    return MAX(self->jump.end, thread->step.pc);
}

/* Finds the frame's function, and the bases of its variables in the stack that ends at `top`. */
static void init_frame(const GxThreads *self, GxCallFrame *frame, const GxFrameRegisters *registers,
                       guintptr top)
{
    frame->is_known = TRUE;
    frame->function = gx_variables_function_at(self->overruns->variables, frame->entry);
    frame->bases[GX_BASE_FRAME_POINTER] = (gintptr)((guintptr)registers->frame - top);
    frame->bases[GX_BASE_STACK_POINTER] = (gintptr)((guintptr)registers->stack - top);
#ifdef __x86_64__
    /* Past the saved frame pointer and the return address. */
    frame->bases[GX_BASE_CALL_FRAME] = frame->bases[GX_BASE_FRAME_POINTER] + 16;
#else
    frame->bases[GX_BASE_CALL_FRAME] = frame->caller->bases[GX_BASE_STACK_POINTER];
#endif
}

/* Sets a function's local variables to zero, so that what the stack held before cannot change the
 * trace; or to the substitute, in a rerun. Only numbers are substituted, because a struct may be
 * copied with members or padding that are never set. */
static void begin_function(GxThreads *self, const GxThread *thread)
{
    GxCallFrame *frame = thread->step.frame;
    guintptr top = (guintptr)thread->fiber->stack + thread->fiber->usable;
    if (!frame->is_known)
        init_frame(self, frame, (const GxFrameRegisters *)self->deferred.bytes, top);
    for (guint i = 0; frame->function && i < frame->function->locals->len; i++) {
        const GxVariableInfo *local = frame->function->locals->pdata[i];
        if (!local->is_user_code || local->is_parameter || local->is_const)
            continue;
        gboolean is_substituted = local->number >= self->substitution.first &&
                                  local->number < self->substitution.end && !local->is_struct &&
                                  !local->is_pointer;
        memset((void *)gx_call_frame_locate(frame, local, top),
               is_substituted ? (int)(self->substitution.value >> 56) : 0, local->bytes);
        self->work += 1 + local->bytes / BYTES_PER_WORK;
    }
}

/* Handles the step that the thread has deferred. Returns whether the thread can go on. */
static gboolean check_deferred(GxThreads *self, GxThread *thread)
{
    self->has_deferred = FALSE;
    if (self->is_new_frame) {
        self->is_new_frame = FALSE;
        begin_function(self, thread);
        return TRUE;
    }
    GxBadIndices *bad = &self->bad_indices[thread - self->all];
    GxOverrun *overrun = &self->ended_at[thread - self->all];
    self->work += DEFERRED_WORK;
    bad->count = thread->has_bad_indices ? bad->count : 0;
    gboolean is_found =
        gx_overruns_check(self->overruns, thread->fiber, &self->deferred, bad, overrun);
    thread->has_bad_indices = bad->count > 0;
    if (!is_found)
        return TRUE;
    thread->step.event = GX_EVENT_OVERRUN;
    thread->step.pc = overrun->pc;
    return FALSE;
}

void gx_threads_resume(GxThreads *threads, GxThread *thread)
{
    memcpy(threads->hooks->thread_index, thread->index, sizeof thread->index);
    threads->block.thread = thread - threads->all;
    threads->current = thread;
    do
        gx_fiber_resume(thread->fiber);
    while (threads->has_deferred && check_deferred(threads, thread));
    threads->current = NULL;
    thread->order_pc = order_pc_of(threads, thread);
    thread->jumped_from = 0;
    thread->ran_to_end |= threads->block.ran_to_end;
    threads->block.ran_to_end = FALSE;
}

guint gx_threads_start(GxThreads *threads, const GxBlockState *block, GxRunThread run,
                       GError **error)
{
    const unsigned *size = block->block_size;
    guint count = size[0] * size[1] * size[2];
    gsize stack_bytes = gx_fiber_stack_bytes(count);
    if (threads->all[0].fiber && threads->all[0].fiber->bytes != stack_bytes)
        free_fibers(threads);
    threads->block = *block;
    threads->block.wait = wait_hook;
    threads->run = run;
    gx_watched_block = &threads->block;
    for (guint i = 0; i < count; i++) {
        GxThread *thread = &threads->all[i];
        *thread =
            (GxThread){.fiber = thread->fiber ? thread->fiber : gx_fiber_new(stack_bytes, TRUE),
                       .step.frame = threads->frames,
                       .index = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}};
        if (!thread->fiber)
            return gx_fail(error, GX_ERROR_FAILED,
                           _("There is no memory for the threads’ stacks."));
        gx_fiber_reset(thread->fiber, run_thread, threads);
        gx_threads_resume(threads, thread);
    }
    return count;
}

int gx_thread_compare(const GxThread *a, const GxThread *b)
{
    const GxCallFrame *frames[] = {a->step.frame, b->step.frame};
    guintptr pcs[] = {a->order_pc, b->order_pc};
    while (frames[0] != frames[1]) {
        int deeper = frames[1]->depth > frames[0]->depth;
        pcs[deeper] = frames[deeper]->call;
        frames[deeper] = frames[deeper]->caller;
    }
    if (pcs[0] != pcs[1])
        return pcs[0] > pcs[1] ? 1 : -1;
    guintptr first = a->step.pc, second = b->step.pc;
    return a->step.frame != b->step.frame ? 1 : (first > second) - (first < second);
}
