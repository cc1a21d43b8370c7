#include "cudart/streams/child-work.h"

#include "engine/emulator/grid.h"

typedef struct {
    GxSavedWork *saved;
    gboolean is_tail; /* it runs after all the other children of its grid */
    unsigned block[3];
} Child;

/* What the running grid has submitted. The lock of kernels' calls guards it. */
static GQueue submitted;

void gx_child_work_add(const GxCall *call, cudaStream_t stream, const GxWork *work)
{
    GxGridPlace place;
    gx_grid_locate(&place);
    Child *child = g_new(Child, 1);
    *child = (Child){.saved = gx_saved_work_new(call, work),
                     .is_tail = stream == cudaStreamTailLaunch,
                     .block = {place.block[0], place.block[1], place.block[2]}};
    g_queue_push_tail(&submitted, child);
}

/* The order must not depend on which core ran which block. The sort is stable. */
static int compare_children(gconstpointer first, gconstpointer second, gpointer unused)
{
    const Child *a = first, *b = second;
    if (a->is_tail != b->is_tail)
        return a->is_tail ? 1 : -1;
    for (int axis = 2; axis >= 0; axis--)
        if (a->block[axis] != b->block[axis])
            return a->block[axis] > b->block[axis] ? 1 : -1;
    return 0;
}

/* Returns the next child to run, or NULL. A grid's own children come before all that waits. */
static Child *take_next(GQueue *waiting)
{
    g_queue_sort(&submitted, compare_children, NULL);
    while (submitted.length)
        g_queue_push_head_link(waiting, g_queue_pop_tail_link(&submitted));
    return g_queue_pop_head(waiting);
}

cudaError_t gx_child_work_run(const GxWorkRun *parent, cudaError_t error)
{
    GQueue waiting = G_QUEUE_INIT;
    for (Child *child; (child = take_next(&waiting)); g_free(child)) {
        g_autoptr(GxSavedWork) saved = child->saved;
        GxWorkRun run = *parent;
        run.name = saved->name;
        run.site = saved->site;
        run.is_from_kernel = TRUE;
        if (!error)
            error = saved->work.run(&run, saved->work.data);
    }
    return error;
}
