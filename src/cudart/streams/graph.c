#include "cudart/streams/graph.h"

#include "cudart/base/findings.h"

#include <glib/gi18n.h>

static GHashTable *all_graphs, *all_nodes;

static void free_node(gpointer data)
{
    GxGraphNode *node = data;
    g_hash_table_remove(all_nodes, node);
    g_ptr_array_unref(node->steps);
    g_ptr_array_unref(node->dependencies);
    g_free((gpointer)node->kernel_arguments);
    g_free(node);
}

GxGraph *gx_graph_new(void)
{
    if (!all_graphs) {
        all_graphs = g_hash_table_new(NULL, NULL);
        all_nodes = g_hash_table_new(NULL, NULL);
    }
    GxGraph *graph = g_new0(GxGraph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(free_node);
    g_hash_table_add(all_graphs, graph);
    return graph;
}

void gx_graph_free(GxGraph *graph)
{
    g_hash_table_remove(all_graphs, graph);
    g_clear_pointer(&graph->order, g_ptr_array_unref);
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

GPtrArray *gx_graph_steps_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gx_saved_work_unref);
}

GxGraphNode *gx_graph_add_node(GxGraph *graph, enum cudaGraphNodeType kind, GPtrArray *steps)
{
    static guint64 last_id;
    GxGraphNode *node = g_new(GxGraphNode, 1);
    *node = (GxGraphNode){.graph = graph,
                          .id = ++last_id,
                          .kind = kind,
                          .steps = steps,
                          .dependencies = g_ptr_array_new()};
    g_ptr_array_add(graph->nodes, node);
    g_hash_table_add(all_nodes, node);
    return node;
}

void gx_graph_remove_node(GxGraphNode *node)
{
    GX_FOR_PTRS (GxGraphNode, other, node->graph->nodes)
        g_ptr_array_remove(other->dependencies, node);
    g_ptr_array_remove(node->graph->nodes, node);
}

void gx_graph_node_set_steps(GxGraphNode *node, GPtrArray *steps)
{
    g_ptr_array_ref(steps);
    g_ptr_array_unref(node->steps);
    node->steps = steps;
    g_free((gpointer)g_steal_pointer(&node->kernel_arguments));
}

GxGraph *gx_graph_copy(const GxGraph *graph)
{
    GxGraph *copy = gx_graph_new();
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    GX_FOR_PTRS (GxGraphNode, node, graph->nodes)
        g_hash_table_insert(copies, node,
                            gx_graph_add_node(copy, node->kind, g_ptr_array_ref(node->steps)));
    GX_FOR_PTRS (GxGraphNode, node, graph->nodes) {
        GxGraphNode *twin = g_hash_table_lookup(copies, node);
        GX_FOR_PTRS (GxGraphNode, dependency, node->dependencies)
            g_ptr_array_add(twin->dependencies, g_hash_table_lookup(copies, dependency));
    }
    return copy;
}

static gboolean is_ready(const GxGraphNode *node, GHashTable *placed)
{
    GX_FOR_PTRS (GxGraphNode, dependency, node->dependencies)
        if (!g_hash_table_contains(placed, dependency))
            return FALSE;
    return TRUE;
}

GxGraph *gx_graph_instantiate(const GxGraph *graph)
{
    GxGraph *copy = gx_graph_copy(graph);
    for (guint i = 0; i < graph->nodes->len; i++)
        ((GxGraphNode *)copy->nodes->pdata[i])->id = ((GxGraphNode *)graph->nodes->pdata[i])->id;

    /* One pass is enough unless a node was made to depend on a later one. */
    copy->order = g_ptr_array_new();
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    while (copy->order->len < copy->nodes->len) {
        guint before = copy->order->len;
        GX_FOR_PTRS (GxGraphNode, node, copy->nodes)
            if (is_ready(node, placed) && g_hash_table_add(placed, node))
                g_ptr_array_add(copy->order, node);
        if (copy->order->len == before) {
            gx_graph_free(copy);
            return NULL;
        }
    }
    return copy;
}

GPtrArray *gx_graph_steps(const GPtrArray *nodes)
{
    GPtrArray *steps = gx_graph_steps_new();
    GX_FOR_PTRS (GxGraphNode, node, nodes)
        for (guint i = 0; !node->is_disabled && i < node->steps->len; i++)
            g_ptr_array_add(steps, gx_saved_work_ref(node->steps->pdata[i]));
    return steps;
}

static gpointer refuse_handle(GxCall *call, const char *message)
{
    gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site, "%s", message);
    gx_call_return_explained(call, cudaErrorInvalidValue);
    return NULL;
}

GxGraph *gx_graph_find(GxCall *call, cudaGraph_t handle)
{
    GxGraph *graph = all_graphs ? g_hash_table_lookup(all_graphs, handle) : NULL;
    if (graph && !graph->order)
        return graph;
    return refuse_handle(call, _("This graph has never been created, or has been destroyed. Create "
                                 "it with cudaGraphCreate or cudaStreamEndCapture, and destroy it "
                                 "after its last use."));
}

GxGraph *gx_graph_find_executable(GxCall *call, cudaGraphExec_t handle)
{
    GxGraph *graph = all_graphs ? g_hash_table_lookup(all_graphs, handle) : NULL;
    if (graph && graph->order)
        return graph;
    return refuse_handle(call, _("This executable graph has never been created, or has been "
                                 "destroyed. Create it with cudaGraphInstantiate, and destroy it "
                                 "after its last use."));
}

GxGraphNode *gx_graph_find_node(GxCall *call, cudaGraphNode_t handle)
{
    GxGraphNode *node = all_nodes ? g_hash_table_lookup(all_nodes, handle) : NULL;
    if (node)
        return node;
    return refuse_handle(call, _("This node is in no graph. Add a node to a graph before using it, "
                                 "and destroy the graph after the node’s last use."));
}
