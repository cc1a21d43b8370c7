#include "inspect/threads.h"

#include "backend/emulator/scheduler.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* The work of one deferred check, and the bytes that are cleared for one unit of work. */
#define QUESTION_WORK 16
#define BYTES_A_WORK 64

/* A global, because the hooks have no argument to pass it in. */
static GxThreads *running;

/* Suspends the thread, so that gx_threads_resume() handles the step on the scheduler's stack. */
GX_ON_FIBER static void ask(GxThreads *self, GxThread *thread, const GxStep *step)
{
    self->question = *step;
    self->has_question = TRUE;
    gx_fiber_suspend(thread->fiber);
}

GX_ON_FIBER static void enter_frame(GxThreads *self, GxThread *thread, GxStep *step)
{
    GxFrame *frame = thread->frame->callees;
    while (frame && (frame->call != step->address || frame->entry != step->place))
        frame = frame->next;
    if (thread->lost_frames > 0 || (!frame && self->n_frames == GX_MAX_FRAMES)) {
        thread->lost_frames++;
        return;
    }
    if (!frame) {
        frame = &self->frames[self->n_frames++];
        *frame = (GxFrame){.caller = thread->frame,
                           .next = thread->frame->callees,
                           .call = step->address,
                           .entry = step->place,
                           .number = self->n_frames,
                           .depth = thread->frame->depth + 1};
        thread->frame->callees = frame;
    }
    thread->frame = frame;
    thread->branch = thread->jumped_from = 0;
    if (!frame->is_known || (frame->function && frame->function->has_users_locals)) {
        self->is_new_frame = TRUE;
        ask(self, thread, step);
    }
}

GX_ON_FIBER static void leave_frame(GxThread *thread)
{
    thread->branch = thread->frame->call;
    thread->jumped_from = 0;
    if (thread->lost_frames > 0)
        thread->lost_frames--;
    else
        thread->frame = thread->frame->caller;
}

/* Returns whether the access is to global or shared memory, and not to the thread's stack, a
 * built-in or constant variable, or the tracer's data that the prelude reads. Accesses to the stack
 * and the module are checked for overruns on the way. */
GX_ON_FIBER static inline gboolean screen_access(GxThreads *self, GxThread *thread,
                                                 const GxStep *step)
{
    const GxFiber *fiber = thread->fiber;
    gboolean is_stack = step->address - (guintptr)fiber->stack < fiber->usable;
    if (!is_stack && step->address - self->symbols->start >= self->symbols->bytes)
        return step->address - (guintptr)self >= sizeof *self;
    if (is_stack && thread->lost_frames > 0)
        return FALSE;
    GxRecentSite *site = gx_overruns_site(self->overruns, step);
    if (!gx_overruns_is_as_before(site, step,
                                  is_stack ? (guintptr)fiber->stack + fiber->usable : 0))
        ask(self, thread, step);
    return site->is_global;
}

/* The hook that the compiled kernel calls at each event. Threads do not stop in the first frame,
 * where the prelude unpacks the kernel's arguments. */
GX_ON_FIBER static void tell(const void *place, GxEvent event, const void *address,
                             unsigned long bytes)
{
    GxThreads *self = running;
    GxThread *thread = self->current;
    if (!thread)
        return;
    GxStep step = {thread->frame, (guintptr)place, event, (guintptr)address, bytes};
    gboolean stops = thread->frame->depth > 1;
    self->work++;
    if (G_UNLIKELY(event == GX_EVENT_BAD_INDEX || thread->has_bad_indices))
        ask(self, thread, &step);
    if (event >= GX_EVENT_LOAD) {
        stops = stops && screen_access(self, thread, &step);
    } else if (event == GX_EVENT_BRANCH) {
        thread->jumped_from = step.place <= thread->branch ? thread->branch : thread->jumped_from;
        thread->branch = step.place;
        stops = stops && !(self->symbols->sites[step.place - self->symbols->start] & GX_SITE_OURS);
    } else if (event == GX_EVENT_CALL) {
        enter_frame(self, thread, &step);
    } else if (event == GX_EVENT_RETURN) {
        leave_frame(thread);
    }
    if (stops && event >= GX_EVENT_BRANCH) {
        thread->place = step.place;
        thread->event = event;
        thread->address = step.address;
        thread->bytes = bytes;
        gx_fiber_suspend(thread->fiber);
    }
}

/* The hook for barriers and warp operations. The thread counts as standing where the prelude's
 * gx_wait() was called. */
GX_ON_FIBER static const GxExchange *wait(GxBlockState *block, GxWait kind, unsigned mask,
                                          unsigned long long value)
{
    GxThread *thread = running->current;
    GxFrame *frame = thread->frame;
    if (kind == GX_WAIT_NONE)
        return &thread->exchange;
    thread->place = frame->call;
    thread->frame = frame->caller;
    thread->event = GX_EVENT_WAIT;
    thread->wait = kind;
    thread->mask = mask;
    thread->value = value;
    gx_fiber_suspend(thread->fiber);
    thread->frame = frame;
    return &thread->exchange;
}

GX_ON_FIBER static void run_thread(gpointer data)
{
    GxThreads *self = data;
    GxThread *thread = self->current;
    self->run(&self->block, thread - self->all);
    thread->event = GX_EVENT_END;
    gx_fiber_suspend(thread->fiber);
}

GxThreads *gx_threads_new(const GxSymbols *symbols, GxHooks *hooks, GxOverruns *overruns)
{
    running = g_new0(GxThreads, 1);
    running->symbols = symbols;
    running->hooks = hooks;
    running->overruns = overruns;
    running->n_frames = 1;
    hooks->tell = tell;
    return running;
}

void gx_threads_free(GxThreads *threads)
{
    for (guint i = 0; i < GX_MAX_THREADS; i++)
        g_clear_pointer(&threads->all[i].fiber, gx_fiber_free);
    threads->hooks->tell = NULL;
    gx_whereabouts.block = NULL;
    g_free(threads);
}

static guintptr rank_of(GxThreads *self, const GxThread *thread)
{
    if (thread->jumped_from < thread->place)
        return thread->place;
    if (self->jump.from != thread->jumped_from || self->jump.to != thread->place) {
        self->jump.from = thread->jumped_from;
        self->jump.to = thread->place;
        self->jump.end = gx_symbols_loop_end(self->symbols, thread->place, thread->jumped_from);
    }
    return MAX(self->jump.end, thread->place);
}

static void learn_frame(const GxThreads *self, GxFrame *frame, const GxRegisters *registers,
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
    GxFrame *frame = thread->frame;
    guintptr top = (guintptr)thread->fiber->stack + thread->fiber->usable;
    if (!frame->is_known)
        learn_frame(self, frame, (const GxRegisters *)self->question.bytes, top);
    for (guint i = 0; frame->function && i < frame->function->locals->len; i++) {
        const GxDeclaration *local = frame->function->locals->pdata[i];
        if (!local->is_users || local->is_parameter || local->is_const)
            continue;
        gboolean is_substituted = local->number >= self->substitution.first &&
                                  local->number < self->substitution.end && !local->is_struct &&
                                  !local->is_pointer;
        memset((void *)gx_frame_locate(frame, local, top),
               is_substituted ? (int)(self->substitution.value >> 56) : 0, local->bytes);
        self->work += 1 + local->bytes / BYTES_A_WORK;
    }
}

/* Handles the step that the thread has deferred. Returns whether the thread can go on. */
static gboolean answer(GxThreads *self, GxThread *thread)
{
    self->has_question = FALSE;
    if (self->is_new_frame) {
        self->is_new_frame = FALSE;
        begin_function(self, thread);
        return TRUE;
    }
    GxBadIndices *bad = &self->bad_indices[thread - self->all];
    GxOverrun *overrun = &self->ended_at[thread - self->all];
    self->work += QUESTION_WORK;
    bad->count = thread->has_bad_indices ? bad->count : 0;
    gboolean is_found =
        gx_overruns_check(self->overruns, thread->fiber, &self->question, bad, overrun);
    thread->has_bad_indices = bad->count > 0;
    if (!is_found)
        return TRUE;
    thread->event = GX_EVENT_OVERRUN;
    thread->place = overrun->place;
    return FALSE;
}

void gx_threads_resume(GxThreads *threads, GxThread *thread)
{
    memcpy(threads->hooks->thread_index, thread->index, sizeof thread->index);
    threads->block.thread = thread - threads->all;
    threads->current = thread;
    do
        gx_fiber_resume(thread->fiber);
    while (threads->has_question && answer(threads, thread));
    threads->current = NULL;
    thread->rank = rank_of(threads, thread);
    thread->jumped_from = 0;
    thread->ran_to_end |= threads->block.ran_to_end;
    threads->block.ran_to_end = FALSE;
}

guint gx_threads_start(GxThreads *threads, const GxBlockState *block, GxRunThread run,
                       GError **error)
{
    const unsigned *size = block->block_size;
    guint count = size[0] * size[1] * size[2];
    threads->block = *block;
    threads->block.wait = wait;
    threads->run = run;
    gx_whereabouts.block = &threads->block;
    for (guint i = 0; i < count; i++) {
        GxThread *thread = &threads->all[i];
        *thread = (GxThread){thread->fiber ? thread->fiber : gx_fiber_new(TRUE), threads->frames,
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
    const GxFrame *frames[] = {a->frame, b->frame};
    guintptr places[] = {a->rank, b->rank};
    while (frames[0] != frames[1]) {
        int deeper = frames[1]->depth > frames[0]->depth;
        places[deeper] = frames[deeper]->call;
        frames[deeper] = frames[deeper]->caller;
    }
    if (places[0] == places[1])
        return a->frame != b->frame ? 1 : (a->place > b->place) - (a->place < b->place);
    return places[0] > places[1] ? 1 : -1;
}
