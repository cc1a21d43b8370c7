// thrust::cuda::par is defined with the emulator's device system.
#include <thrust/execution_policy.h>
