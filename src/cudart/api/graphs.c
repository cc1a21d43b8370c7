/* The calls for whole graphs, their dependencies, and executable graphs. */
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/streams/graph.h"
#include "cudart/streams/work.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return GX_CALL_RESULT(&call, graph, (cudaGraph_t)gx_graph_new());
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t handle)
{
    GX_GPU_CALL(call);
    const GxGraph *graph = gx_graph_find(&call, handle);
    return graph ? GX_CALL_RESULT(&call, clone, (cudaGraph_t)gx_graph_copy(graph)) : call.error;
}

cudaError_t cudaGraphDestroy(cudaGraph_t handle)
{
    GX_CALL(call);
    GxGraph *graph = gx_graph_find(&call, handle);
    if (graph)
        gx_graph_free(graph);
    return call.error;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edgeData,
                                     size_t count)
{
    GX_GPU_CALL(call);
    const GxGraph *graph = gx_graph_find(&call, handle);
    if (graph && count > 0 && (!from || !to))
        return gx_call_return(&call, cudaErrorInvalidValue);
    for (size_t i = 0; i < count && !call.error; i++) {
        GxGraphNode *first = gx_graph_find_node(&call, from[i]);
        GxGraphNode *second = gx_graph_find_node(&call, to[i]);
        if (!first || !second)
            break;
        if (first == second || first->graph != graph || second->graph != graph ||
            g_ptr_array_find(second->dependencies, first, NULL))
            return gx_call_return(&call, cudaErrorInvalidValue);
        g_ptr_array_add(second->dependencies, first);
    }
    return call.error;
}

/* Gives a list in CUDA's way: only its length if `nodes` is NULL, or else as much as fits. */
static cudaError_t give_nodes(GxCall *call, const GPtrArray *list, cudaGraphNode_t *nodes,
                              size_t *count)
{
    if (!count)
        return gx_call_return(call, cudaErrorInvalidValue);
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < list->len ? list->pdata[i] : NULL;
    *count = nodes ? MIN(*count, list->len) : list->len;
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count)
{
    GX_GPU_CALL(call);
    const GxGraph *graph = gx_graph_find(&call, handle);
    return graph ? give_nodes(&call, graph->nodes, nodes, count) : call.error;
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count)
{
    GX_GPU_CALL(call);
    const GxGraph *graph = gx_graph_find(&call, handle);
    if (!graph)
        return call.error;
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    GX_FOR_PTRS (GxGraphNode, node, graph->nodes)
        if (node->dependencies->len == 0)
            g_ptr_array_add(roots, node);
    return give_nodes(&call, roots, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edgeData, size_t *count)
{
    GX_GPU_CALL(call);
    const GxGraph *graph = gx_graph_find(&call, handle);
    if (!graph)
        return call.error;
    if (!count || !from != !to)
        return gx_call_return(&call, cudaErrorInvalidValue);
    g_autoptr(GPtrArray) starts = g_ptr_array_new(), ends = g_ptr_array_new();
    GX_FOR_PTRS (GxGraphNode, node, graph->nodes)
        GX_FOR_PTRS (GxGraphNode, dependency, node->dependencies) {
            g_ptr_array_add(starts, dependency);
            g_ptr_array_add(ends, node);
        }
    size_t room = *count;
    for (size_t i = 0; from && edgeData && i < room; i++)
        edgeData[i] = (cudaGraphEdgeData){0};
    give_nodes(&call, starts, from, &room);
    return give_nodes(&call, ends, to, count);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t handle,
                                          unsigned long long flags)
{
    GX_GPU_CALL(call);
    const GxGraph *graph = gx_graph_find(&call, handle);
    if (!graph)
        return call.error;
    GxGraph *executable = exec ? gx_graph_instantiate(graph) : NULL;
    if (!executable)
        return gx_call_return(&call, cudaErrorInvalidValue);
    *exec = (cudaGraphExec_t)executable;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    GX_CALL(call);
    return cudaGraphInstantiateWithFlags(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle)
{
    GX_CALL(call);
    GxGraph *executable = gx_graph_find_executable(&call, handle);
    if (executable)
        gx_graph_free(executable);
    return call.error;
}

/* The emulator has nothing to upload. */
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    if (gx_graph_find_executable(&call, exec))
        gx_stream_find(&call, stream);
    return call.error;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    const GxGraph *executable = gx_graph_find_executable(&call, handle);
    if (!executable)
        return call.error;
    g_autoptr(GPtrArray) steps = gx_graph_steps(executable->order);
    return gx_stream_submit_steps(&call, stream, steps);
}

/* Nodes are paired in the order in which they were added. `twins` maps each node of the new graph
 * to its pair. */
static enum cudaGraphExecUpdateResult compare_node(const GxGraphNode *node, GHashTable *twins)
{
    const GxGraphNode *twin = g_hash_table_lookup(twins, node);
    if (node->dependencies->len != twin->dependencies->len)
        return cudaGraphExecUpdateErrorTopologyChanged;
    for (guint i = 0; i < node->dependencies->len; i++)
        if (g_hash_table_lookup(twins, node->dependencies->pdata[i]) !=
            twin->dependencies->pdata[i])
            return cudaGraphExecUpdateErrorTopologyChanged;
    return node->kind == twin->kind ? cudaGraphExecUpdateSuccess
                                    : cudaGraphExecUpdateErrorNodeTypeChanged;
}

static cudaGraphExecUpdateResultInfo compare_graphs(const GxGraph *executable, const GxGraph *graph)
{
    if (executable->nodes->len != graph->nodes->len)
        return (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateErrorTopologyChanged};
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < graph->nodes->len; i++)
        g_hash_table_insert(twins, graph->nodes->pdata[i], executable->nodes->pdata[i]);
    GX_FOR_PTRS (GxGraphNode, node, graph->nodes) {
        enum cudaGraphExecUpdateResult result = compare_node(node, twins);
        if (result != cudaGraphExecUpdateSuccess)
            return (cudaGraphExecUpdateResultInfo){.result = result,
                                                   .errorNode = (cudaGraphNode_t)node};
    }
    return (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateSuccess};
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t handle,
                                cudaGraphExecUpdateResultInfo *info)
{
    GX_GPU_CALL(call);
    GxGraph *executable = gx_graph_find_executable(&call, exec);
    const GxGraph *graph = executable ? gx_graph_find(&call, handle) : NULL;
    if (!graph || GX_CALL_RESULT(&call, info, compare_graphs(executable, graph)))
        return call.error;
    if (info->result != cudaGraphExecUpdateSuccess)
        return gx_call_return(&call, cudaErrorGraphExecUpdateFailure);
    for (guint i = 0; i < graph->nodes->len; i++) {
        const GxGraphNode *node = graph->nodes->pdata[i];
        gx_graph_node_set_steps(executable->nodes->pdata[i], node->steps);
    }
    return cudaSuccess;
}
