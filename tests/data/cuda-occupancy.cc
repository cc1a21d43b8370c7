// The toolkit's own answer, for test-occupancy.c. All the shared memory is dynamic, and opted in
// to.
#include "common/device/occupancy.h"

#include <cuda_occupancy.h>

extern "C" int blocks_by_header(const GxDevice *device, GxBlockResources needs)
{
    cudaOccDeviceProp card;
    card.computeMajor = device->major;
    card.computeMinor = device->minor;
    card.maxThreadsPerBlock = device->max_threads_per_block;
    card.maxThreadsPerMultiprocessor = device->max_threads_per_sm;
    card.regsPerBlock = device->registers_per_block;
    card.regsPerMultiprocessor = device->registers_per_sm;
    card.warpSize = device->warp_size;
    card.sharedMemPerBlock = device->shared_bytes_per_block;
    card.sharedMemPerMultiprocessor = device->shared_bytes_per_sm;
    card.numSms = device->sm_count;
    card.sharedMemPerBlockOptin = device->shared_bytes_per_block_optin;
    card.reservedSharedMemPerBlock = card.sharedMemPerMultiprocessor - card.sharedMemPerBlockOptin;
    if (device->major < 8)
        card.reservedSharedMemPerBlock = 0;

    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = device->max_threads_per_block;
    kernel.numRegs = needs.registers;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = device->shared_bytes_per_block_optin;
    kernel.numBlockBarriers = 1;

    cudaOccDeviceState state;
    cudaOccResult result;
    return cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, needs.threads,
                                                   needs.shared_bytes) == CUDA_OCC_SUCCESS
               ? result.activeBlocksPerMultiprocessor
               : -1;
}
