#include "engine/counter/code/control-flow.h"

#include "common/util/for-each.h"

typedef struct {
    const GxGimple *gimple;
    GxControlFlow *flow;
    /* For each block: */
    GSList **predecessors;
    int *entered, *left; /* when a depth-first search did so; 0 for never */
    int *unplaced;       /* its predecessors that are not in the order yet, without back edges */
    GArray *visited;     /* int: this function's blocks, as they were entered */
    int clock;
} Search;

static const int *successors_of(const Search *self, int block)
{
    return GX_BLOCK_AT(self->gimple, block)->successors;
}

static void search_from(Search *self, int entry)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_size(self->visited, 0);
    for (int next = entry; next >= 0 || stack->len > 0;) {
        if (next >= 0) {
            self->entered[next] = ++self->clock;
            g_array_append_val(stack, next);
            g_array_append_val(self->visited, next);
        }
        int top = g_array_index(stack, int, stack->len - 1);
        next = -1;
        for (const int *to = successors_of(self, top), *end = to + 2; to < end; to++)
            next = next < 0 && *to >= 0 && !self->entered[*to] ? *to : next;
        if (next < 0) {
            self->left[top] = ++self->clock;
            g_array_set_size(stack, stack->len - 1);
        }
    }
}

static gboolean descends_from(const Search *self, int block, int ancestor)
{
    return self->entered[ancestor] <= self->entered[block] &&
           self->left[block] <= self->left[ancestor];
}

static void link_blocks(Search *self)
{
    GX_FOR_ALL (const int, block, self->visited) {
        for (const int *to = successors_of(self, *block), *end = to + 2; to < end; to++) {
            if (*to < 0)
                continue;
            self->predecessors[*to] =
                g_slist_prepend(self->predecessors[*to], GINT_TO_POINTER(*block));
            self->flow->n_predecessors[*to]++;
            self->unplaced[*to] += !descends_from(self, *block, *to);
        }
    }
}

/* If a back edge leads to `header`, adds the loop of the blocks that reach that edge. The loops
 * around it have been added before. */
static void add_loop(Search *self, int header)
{
    GxControlFlow *flow = self->flow;
    int parent = flow->loop[header], index = (int)flow->loops->len;
    GxNaturalLoop loop = {.header = header,
                          .parent = parent,
                          .depth = parent < 0 ? 0 : GX_LOOP_AT(flow, parent)->depth + 1};
    if (self->unplaced[header] == flow->n_predecessors[header] || loop.depth >= GX_MAX_LOOP_DEPTH)
        return;
    g_array_append_val(flow->loops, loop);
    flow->loop[header] = index;
    for (GSList *pending = g_slist_copy(self->predecessors[header]); pending;) {
        int block = GPOINTER_TO_INT(pending->data);
        pending = g_slist_delete_link(pending, pending);
        if (flow->loop[block] == parent && descends_from(self, block, header)) {
            flow->loop[block] = index;
            pending = g_slist_concat(g_slist_copy(self->predecessors[block]), pending);
        }
    }
}

gboolean gx_control_flow_contains(const GxControlFlow *flow, int loop, int block)
{
    int around = flow->loop[block];
    while (around > loop)
        around = GX_LOOP_AT(flow, around)->parent;
    return around == loop;
}

/* Removes and returns a block that is ready, from the innermost possible of the open loops. */
static int take_ready(const GxControlFlow *flow, GArray *ready, int open)
{
    for (;; open = GX_LOOP_AT(flow, open)->parent) {
        for (guint i = ready->len; i-- > 0;) {
            int block = g_array_index(ready, int, i);
            if (gx_control_flow_contains(flow, open, block)) {
                g_array_remove_index(ready, i);
                return block;
            }
        }
    }
}

static void place_blocks(Search *self, int entry)
{
    GxControlFlow *flow = self->flow;
    g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(ready, entry);
    for (int open = -1; ready->len > 0;) {
        int block = take_ready(flow, ready, open), position = (int)flow->order->len;
        flow->position[block] = position;
        g_array_append_val(flow->order, block);
        open = flow->loop[block];
        for (int i = 1; i >= 0; i--) {
            int to = successors_of(self, block)[i];
            if (to >= 0 && !descends_from(self, block, to) && --self->unplaced[to] == 0)
                g_array_append_val(ready, to);
        }
        for (int around = open; around >= 0; around = GX_LOOP_AT(flow, around)->parent) {
            GxNaturalLoop *loop = GX_LOOP_AT(flow, around);
            loop->first = loop->header == block ? position : loop->first;
            loop->last = position;
            for (const int *to = successors_of(self, block), *end = to + 2; to < end; to++)
                loop->n_exits += *to >= 0 && !gx_control_flow_contains(flow, around, *to);
        }
    }
}

GxControlFlow *gx_control_flow_new(const GxGimple *gimple)
{
    guint count = gimple->blocks->len;
    GxControlFlow *flow = g_new(GxControlFlow, 1);
    *flow = (GxControlFlow){.order = g_array_new(FALSE, FALSE, sizeof(int)),
                            .loops = g_array_new(FALSE, FALSE, sizeof(GxNaturalLoop)),
                            .position = g_new(int, count),
                            .loop = g_new(int, count),
                            .n_predecessors = g_new0(int, count)};
    for (guint i = 0; i < count; i++)
        flow->position[i] = flow->loop[i] = -1;

    g_autofree GSList **predecessors = g_new0(GSList *, count);
    g_autofree int *entered = g_new0(int, count), *left = g_new0(int, count),
                   *unplaced = g_new0(int, count);
    g_autoptr(GArray) visited = g_array_new(FALSE, FALSE, sizeof(int));
    Search search = {gimple, flow, predecessors, entered, left, unplaced, visited};
    GX_FOR_ALL (const GxGimpleFunction, function, gimple->functions) {
        if (!function->is_from_source)
            continue;
        search_from(&search, function->first_block);
        link_blocks(&search);
        GX_FOR_ALL (const int, block, visited)
            add_loop(&search, *block);
        place_blocks(&search, function->first_block);
    }
    for (guint i = 0; i < count; i++)
        g_slist_free(predecessors[i]);
    return flow;
}

void gx_control_flow_free(GxControlFlow *flow)
{
    g_array_unref(flow->order);
    g_array_unref(flow->loops);
    g_free(flow->position);
    g_free(flow->loop);
    g_free(flow->n_predecessors);
    g_free(flow);
}

int gx_control_flow_exit(const GxControlFlow *flow, const GxGimple *gimple, int block)
{
    const int *successors = GX_BLOCK_AT(gimple, block)->successors;
    int loop = flow->loop[block];
    if (loop < 0 || !gx_gimple_test(gimple, block))
        return -1;
    gboolean first_stays = gx_control_flow_contains(flow, loop, successors[0]);
    return first_stays == gx_control_flow_contains(flow, loop, successors[1]) ? -1 : first_stays;
}
