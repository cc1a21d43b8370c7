// Graphs that are captured and that are built node by node, and their updates.
#include <stdio.h>

__global__ void append(int *number, int digit)
{
    *number = *number * 10 + digit;
}

static int *numbers, *results;
static cudaStream_t stream, side;

static void CUDART_CB print_results(void *label)
{
    printf("%s: %d %d\n", (const char *)label, results[0], results[1]);
}

static void run(cudaGraphExec_t exec)
{
    cudaGraphLaunch(exec, stream);
    cudaStreamSynchronize(stream);
}

static cudaGraph_t capture(int digit)
{
    cudaEvent_t fork, join;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    append<<<1, 1, 0, stream>>>(numbers, digit);
    cudaEventRecord(fork, stream);
    cudaStreamWaitEvent(side, fork);
    append<<<1, 1, 0, side>>>(numbers + 1, digit + 1);
    append<<<1, 1, 0, stream>>>(numbers, 0);
    cudaEventRecord(join, side);
    cudaStreamWaitEvent(stream, join);
    cudaMemcpyAsync(results, numbers, 2 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, print_results, (void *)"captured");
    cudaGraph_t graph;
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

static void captured_graphs()
{
    cudaGraph_t graph = capture(1), empty;
    size_t nodes, roots, edges;
    cudaGraphGetNodes(graph, NULL, &nodes);
    cudaGraphGetRootNodes(graph, NULL, &roots);
    cudaGraphGetEdges(graph, NULL, NULL, NULL, &edges);
    printf("%zu nodes, %zu root, %zu edges\n", nodes, roots, edges);
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph);
    cudaGraphDestroy(graph);
    run(exec);
    run(exec);

    cudaGraphExecUpdateResultInfo info;
    printf("update: %s\n", cudaGetErrorName(cudaGraphExecUpdate(exec, capture(5), &info)));
    run(exec);
    cudaGraphCreate(&empty, 0);
    cudaError_t error = cudaGraphExecUpdate(exec, empty, &info);
    printf("update: %s, %d\n", cudaGetErrorName(error), info.result);
    cudaGraphExecDestroy(exec);
}

static void built_graphs()
{
    cudaGraph_t graph, child;
    cudaGraphNode_t set, kernel, nested, copy, host, inner;
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&child, 0);
    int digit = 2, *second = numbers + 1;
    void *arguments[] = {&numbers, &digit}, *child_arguments[] = {&second, &digit};
    cudaKernelNodeParams launch = {(void *)append, 1, 1, 0, child_arguments, NULL};
    cudaGraphAddKernelNode(&inner, child, NULL, 0, &launch);

    // The node that runs first is added later.
    digit = 3;
    launch.kernelParams = arguments;
    cudaGraphAddKernelNode(&kernel, graph, NULL, 0, &launch);
    cudaMemsetParams ones = {numbers, 0, 1, sizeof(int), 2, 1};
    cudaGraphAddMemsetNode(&set, graph, NULL, 0, &ones);
    cudaGraphAddDependencies(graph, &set, &kernel, NULL, 1);
    cudaGraphAddChildGraphNode(&nested, graph, &kernel, 1, child);
    cudaGraphAddMemcpyNode1D(&copy, graph, &nested, 1, results, numbers, 2 * sizeof(int),
                             cudaMemcpyDeviceToHost);
    cudaHostNodeParams print = {print_results, (void *)"built"};
    cudaGraphAddHostNode(&host, graph, &copy, 1, &print);

    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph, NULL, NULL, 0);
    run(exec);
    cudaGraphKernelNodeGetParams(kernel, &launch);
    printf("the node's digit: %d\n", *(int *)launch.kernelParams[1]);
    digit = 9;
    launch.kernelParams = arguments;
    cudaGraphExecKernelNodeSetParams(exec, kernel, &launch);
    run(exec);
    cudaGraphNodeSetEnabled(exec, set, 0);
    run(exec);
}

static void failed_capture()
{
    cudaGraph_t graph;
    cudaStreamCaptureStatus status;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaError_t error = cudaStreamSynchronize(stream); // remark: while a stream is being captured
    cudaStreamIsCapturing(stream, &status);
    printf("%s, %d, ", cudaGetErrorName(error), status);
    printf("%s\n", cudaGetErrorName(cudaStreamEndCapture(stream, &graph)));
}

int main()
{
    cudaMalloc(&numbers, 2 * sizeof(int));
    cudaMallocHost(&results, 2 * sizeof(int));
    cudaMemset(numbers, 0, 2 * sizeof(int));
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    captured_graphs();
    built_graphs();
    failed_capture();
}
