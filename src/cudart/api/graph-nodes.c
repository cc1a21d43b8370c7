/* The calls that add and change a graph's nodes.
 *
 * A node's work is made by capturing the ordinary call for it, which also checks its parameters. */
#include "cudart/api/sets.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/launch/kernel-info.h"
#include "cudart/launch/launch.h"
#include "cudart/streams/capture.h"

/* What a node does. `steps` is NULL if the call has failed. */
typedef struct {
    enum cudaGraphNodeType kind;
    GPtrArray *steps;
} NodeWork;

/* A stream that the program never sees. */
static GxStream *recorder;

/* Returns the stream to make the ordinary call on. */
static cudaStream_t begin_recording(const GxCall *call)
{
    if (!recorder)
        recorder = gx_stream_new(call->gpu, TRUE);
    recorder->gpu = call->gpu;
    recorder->is_default = TRUE;
    gx_capture_begin(recorder);
    return (cudaStream_t)recorder;
}

/* `error` is the result of the ordinary call. */
static NodeWork end_recording(GxCall *call, enum cudaGraphNodeType kind, cudaError_t error)
{
    GxGraph *graph = gx_capture_end(call, recorder);
    NodeWork work = {.kind = kind};
    if (!gx_call_return(call, error) && graph)
        work.steps = gx_graph_steps(graph->nodes);
    g_clear_pointer(&graph, gx_graph_free);
    return work;
}

static NodeWork record_kernel(GxCall *call, const struct cudaKernelNodeParams *params)
{
    cudaStream_t stream = begin_recording(call);
    return end_recording(call, cudaGraphNodeTypeKernel,
                         params ? cudaLaunchKernel(params->func, params->gridDim, params->blockDim,
                                                   params->kernelParams, params->sharedMemBytes,
                                                   stream)
                                : cudaErrorInvalidValue);
}

static NodeWork record_copy(GxCall *call, const struct cudaMemcpy3DParms *params)
{
    cudaStream_t stream = begin_recording(call);
    return end_recording(call, cudaGraphNodeTypeMemcpy, cudaMemcpy3DAsync(params, stream));
}

static NodeWork record_copy_1d(GxCall *call, void *to, const void *from, size_t bytes,
                               enum cudaMemcpyKind kind)
{
    cudaStream_t stream = begin_recording(call);
    return end_recording(call, cudaGraphNodeTypeMemcpy,
                         cudaMemcpyAsync(to, from, bytes, kind, stream));
}

static NodeWork record_set(GxCall *call, const struct cudaMemsetParams *params)
{
    cudaStream_t stream = begin_recording(call);
    return end_recording(call, cudaGraphNodeTypeMemset,
                         params ? gx_memset_elements_async(params, stream) : cudaErrorInvalidValue);
}

static NodeWork record_host(GxCall *call, const struct cudaHostNodeParams *params)
{
    cudaStream_t stream = begin_recording(call);
    return end_recording(call, cudaGraphNodeTypeHost,
                         params ? cudaLaunchHostFunc(stream, params->fn, params->userData)
                                : cudaErrorInvalidValue);
}

/* Each of add_node(), set_node() and set_executable_node() takes the work's steps. */

static cudaError_t add_node(GxCall *call, cudaGraphNode_t *result, cudaGraph_t handle,
                            const cudaGraphNode_t *after, size_t n_after, NodeWork work)
{
    g_autoptr(GPtrArray) steps = work.steps;
    GxGraph *graph = steps ? gx_graph_find(call, handle) : NULL;
    if (!graph)
        return call->error;
    if (!result || (n_after > 0 && !after))
        return gx_call_return(call, cudaErrorInvalidValue);
    g_autoptr(GPtrArray) dependencies = g_ptr_array_new();
    for (size_t i = 0; i < n_after; i++) {
        GxGraphNode *dependency = gx_graph_find_node(call, after[i]);
        if (!dependency || dependency->graph != graph ||
            g_ptr_array_find(dependencies, dependency, NULL))
            return gx_call_return(call, cudaErrorInvalidValue);
        g_ptr_array_add(dependencies, dependency);
    }
    GxGraphNode *node = gx_graph_add_node(graph, work.kind, g_steal_pointer(&steps));
    g_ptr_array_extend(node->dependencies, dependencies, NULL, NULL);
    *result = (cudaGraphNode_t)node;
    return cudaSuccess;
}

static cudaError_t set_work(GxCall *call, GxGraphNode *node, NodeWork work)
{
    g_autoptr(GPtrArray) steps = work.steps;
    if (!node || !steps)
        return call->error;
    if (node->kind != work.kind)
        return gx_call_return(call, cudaErrorInvalidValue);
    gx_graph_node_set_steps(node, steps);
    return cudaSuccess;
}

static cudaError_t set_node(GxCall *call, cudaGraphNode_t node, NodeWork work)
{
    return set_work(call, gx_graph_find_node(call, node), work);
}

/* Returns the executable graph's copy of a node; or NULL, with an error given to the call. */
static GxGraphNode *find_copy(GxCall *call, cudaGraphExec_t exec, cudaGraphNode_t handle)
{
    const GxGraph *executable = gx_graph_find_executable(call, exec);
    const GxGraphNode *node = executable ? gx_graph_find_node(call, handle) : NULL;
    if (!node)
        return NULL;
    GX_FOR_PTRS (GxGraphNode, copy, executable->nodes)
        if (copy->id == node->id)
            return copy;
    gx_call_return(call, cudaErrorInvalidValue);
    return NULL;
}

static cudaError_t set_executable_node(GxCall *call, cudaGraphExec_t exec, cudaGraphNode_t node,
                                       NodeWork work)
{
    return set_work(call, find_copy(call, exec, node), work);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t nAfter,
                                   const struct cudaKernelNodeParams *params)
{
    GX_GPU_CALL(call);
    return add_node(&call, node, graph, after, nAfter, record_kernel(&call, params));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t nAfter,
                                   const struct cudaMemcpy3DParms *params)
{
    GX_GPU_CALL(call);
    return add_node(&call, node, graph, after, nAfter, record_copy(&call, params));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t nAfter, void *to,
                                     const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return add_node(&call, node, graph, after, nAfter,
                    record_copy_1d(&call, to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t nAfter,
                                   const struct cudaMemsetParams *params)
{
    GX_GPU_CALL(call);
    return add_node(&call, node, graph, after, nAfter, record_set(&call, params));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t nAfter,
                                 const struct cudaHostNodeParams *params)
{
    GX_GPU_CALL(call);
    return add_node(&call, node, graph, after, nAfter, record_host(&call, params));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t nAfter,
                                       cudaGraph_t child)
{
    GX_GPU_CALL(call);
    cudaGraphExec_t exec;
    if (cudaGraphInstantiate(&exec, child, 0))
        return call.error;
    cudaStream_t stream = begin_recording(&call);
    NodeWork work = end_recording(&call, cudaGraphNodeTypeGraph, cudaGraphLaunch(exec, stream));
    cudaGraphExecDestroy(exec);
    return add_node(&call, node, graph, after, nAfter, work);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t nAfter)
{
    GX_GPU_CALL(call);
    NodeWork work = {.kind = cudaGraphNodeTypeEmpty, .steps = gx_graph_steps_new()};
    return add_node(&call, node, graph, after, nAfter, work);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *after, size_t nAfter,
                                        cudaEvent_t event)
{
    GX_GPU_CALL(call);
    cudaStream_t stream = begin_recording(&call);
    NodeWork work = end_recording(&call, cudaGraphNodeTypeEventRecord,
                                  cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    return add_node(&call, node, graph, after, nAfter, work);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *after, size_t nAfter,
                                      cudaEvent_t event)
{
    GX_GPU_CALL(call);
    cudaStream_t stream = begin_recording(&call);
    NodeWork work = end_recording(&call, cudaGraphNodeTypeWaitEvent,
                                  cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
    return add_node(&call, node, graph, after, nAfter, work);
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle)
{
    GX_GPU_CALL(call);
    GxGraphNode *node = gx_graph_find_node(&call, handle);
    if (node)
        gx_graph_remove_node(node);
    return call.error;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t handle, enum cudaGraphNodeType *type)
{
    GX_GPU_CALL(call);
    const GxGraphNode *node = gx_graph_find_node(&call, handle);
    return node ? GX_CALL_RESULT(&call, type, node->kind) : call.error;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle,
                                         struct cudaKernelNodeParams *params)
{
    GX_GPU_CALL(call);
    GxGraphNode *node = gx_graph_find_node(&call, handle);
    if (!node)
        return call.error;
    const GxSavedWork *step = node->steps->len == 1 ? node->steps->pdata[0] : NULL;
    GxCudaLaunch *launch = step ? gx_cuda_launch_of_work(&step->work) : NULL;
    if (!launch || !params || node->kind != cudaGraphNodeTypeKernel)
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (!node->kernel_arguments)
        node->kernel_arguments = g_new0(void *, launch->kernel->n_parameters + 1);
    gx_cuda_launch_arguments(launch, node->kernel_arguments);
    const unsigned *grid = launch->configuration.grid, *block = launch->configuration.block;
    *params = (struct cudaKernelNodeParams){.func = (void *)gx_kernel_function(launch->kernel),
                                            .gridDim = {grid[0], grid[1], grid[2]},
                                            .blockDim = {block[0], block[1], block[2]},
                                            .sharedMemBytes =
                                                (unsigned)launch->configuration.shared_bytes,
                                            .kernelParams = node->kernel_arguments};
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *params)
{
    GX_GPU_CALL(call);
    return set_node(&call, node, record_kernel(&call, params));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemcpy3DParms *params)
{
    GX_GPU_CALL(call);
    return set_node(&call, node, record_copy(&call, params));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemsetParams *params)
{
    GX_GPU_CALL(call);
    return set_node(&call, node, record_set(&call, params));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaHostNodeParams *params)
{
    GX_GPU_CALL(call);
    return set_node(&call, node, record_host(&call, params));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *params)
{
    GX_GPU_CALL(call);
    return set_executable_node(&call, exec, node, record_kernel(&call, params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *params)
{
    GX_GPU_CALL(call);
    return set_executable_node(&call, exec, node, record_copy(&call, params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t bytes,
                                               enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return set_executable_node(&call, exec, node, record_copy_1d(&call, to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *params)
{
    GX_GPU_CALL(call);
    return set_executable_node(&call, exec, node, record_set(&call, params));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *params)
{
    GX_GPU_CALL(call);
    return set_executable_node(&call, exec, node, record_host(&call, params));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned isEnabled)
{
    GX_GPU_CALL(call);
    GxGraphNode *copy = find_copy(&call, exec, node);
    if (!copy)
        return call.error;
    if (copy->kind > cudaGraphNodeTypeMemset)
        return gx_call_return(&call, cudaErrorInvalidValue);
    copy->is_disabled = !isEnabled;
    return cudaSuccess;
}
