// A list with more allocations than Linux allows mappings, which a kernel reaches by pointers.
#include <stdio.h>

struct Node {
    Node *next;
    long long value;
};

__global__ void add_up(const Node *node, long long *sum)
{
    for (*sum = 0; node; node = node->next)
        *sum += node->value;
}

int main()
{
    const int n = 70000;
    static Node *nodes[n];
    for (int i = 0; i < n; i++) {
        Node node = {i > 0 ? nodes[i - 1] : NULL, i};
        cudaMalloc(&nodes[i], sizeof node);
        cudaMemcpy(nodes[i], &node, sizeof node, cudaMemcpyHostToDevice);
    }
    long long sum, *device_sum;
    cudaMalloc(&device_sum, sizeof sum);
    add_up<<<1, 1>>>(nodes[n - 1], device_sum);
    cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost);
    cudaDeviceReset();
    printf("%lld, %s\n", sum, cudaGetErrorName(cudaGetLastError()));
}
