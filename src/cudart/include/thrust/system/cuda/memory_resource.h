// The emulator's device system defines thrust::cuda's memory resources.
#include <thrust/system/cpp/memory_resource.h>
