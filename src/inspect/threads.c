#include "inspect/threads.h"

#include "backend/emulator/scheduler.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* The hooks have no argument to carry it in. */
static GxThreads *running;

GX_ON_FIBER static void enter_frame(GxThreads *self, GxThread *thread, guintptr call)
{
    GxFrame *frame = thread->frame->callees;
    while (frame && frame->call != call)
        frame = frame->next;
    if (thread->lost_frames > 0 || (!frame && self->n_frames == GX_MAX_FRAMES)) {
        thread->lost_frames++;
        return;
    }
    if (!frame) {
        frame = &self->frames[self->n_frames++];
        *frame =
            (GxFrame){thread->frame, NULL, thread->frame->callees, call, thread->frame->depth + 1};
        thread->frame->callees = frame;
    }
    thread->frame = frame;
    thread->branch = thread->jumped_from = 0;
}

/* A thread's stack, the built-in and constant variables, and what the prelude gets from us. */
GX_ON_FIBER static inline gboolean is_private(const GxThreads *self, const GxThread *thread,
                                              guintptr address)
{
    return address - (guintptr)thread->fiber->stack < thread->fiber->usable ||
           address - (guintptr)self < sizeof *self ||
           (address - self->symbols->start < self->symbols->bytes &&
            address - self->hooks->variables_start >= self->hooks->variables_bytes);
}

/* The first frame is the prelude's, which unpacks the kernel's arguments. */
GX_ON_FIBER static void tell(const void *place, GxEvent event, const void *address,
                             unsigned long bytes)
{
    GxThreads *self = running;
    GxThread *thread = self->current;
    if (!thread)
        return;
    if (event == GX_EVENT_BRANCH) {
        thread->jumped_from =
            (guintptr)place <= thread->branch ? thread->branch : thread->jumped_from;
        thread->branch = (guintptr)place;
    }
    if (event == GX_EVENT_CALL) {
        enter_frame(self, thread, (guintptr)address);
    } else if (event == GX_EVENT_RETURN) {
        thread->branch = thread->frame->call;
        thread->jumped_from = 0;
        if (thread->lost_frames > 0)
            thread->lost_frames--;
        else
            thread->frame = thread->frame->caller;
    } else if (thread->frame->depth > 1 &&
               (event == GX_EVENT_BRANCH
                    ? !(self->symbols->sites[(guintptr)place - self->symbols->start] & GX_SITE_OURS)
                    : !is_private(self, thread, (guintptr)address))) {
        thread->place = (guintptr)place;
        thread->event = event;
        thread->address = (guintptr)address;
        thread->bytes = bytes;
        gx_fiber_suspend(thread->fiber);
    }
}

/* It stops where the prelude's gx_wait() was called. */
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

GxThreads *gx_threads_new(const GxSymbols *symbols, GxHooks *hooks)
{
    running = g_new0(GxThreads, 1);
    running->symbols = symbols;
    running->hooks = hooks;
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

void gx_threads_resume(GxThreads *threads, GxThread *thread)
{
    memcpy(threads->hooks->thread_index, thread->index, sizeof thread->index);
    threads->block.thread = thread - threads->all;
    threads->current = thread;
    gx_fiber_resume(thread->fiber);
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
