/* The part of the mock CUDA driver that loads and launches kernels. It refuses the code that a real
 * driver would. It has its own clock, on which each thread takes a microsecond. The only kernel
 * that it executes is vector_add, in f32. */
#include "scenario.h"

#include <elf.h>

#define FREE_BYTES ((size_t)8 << 20)
#define THREAD_MS 0.001
#define WATCHDOG_MS 2000

#define DEVICE_UNAVAILABLE 46
#define NO_BINARY_FOR_GPU 209
#define UNSUPPORTED_PTX_VERSION 222

static int card;
static double clock_ms;
static GxCuResult lasting_error;
static char vector_add, other_kernel; /* their addresses are the handles */

GxCuResult cuDevicePrimaryCtxRetain(void **context, int device)
{
    card = device;
    *context = &card;
    return has_trait("busy") ? DEVICE_UNAVAILABLE : 0;
}

GxCuResult cuDevicePrimaryCtxRelease_v2(int device)
{
    return 0;
}

GxCuResult cuCtxSetCurrent(void *context)
{
    return 0;
}

GxCuResult cuCtxSynchronize(void)
{
    return lasting_error;
}

GxCuResult cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *available = FREE_BYTES;
    *total = CARD_BYTES;
    return 0;
}

GxCuResult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    *memory = calloc(MAX(bytes, 1), 1);
    return *memory ? 0 : GX_CUDA_ERROR_OUT_OF_MEMORY;
}

GxCuResult cuMemFreeHost(void *memory)
{
    free(memory);
    return 0;
}

GxCuResult cuMemAlloc_v2(GxCuPointer *address, size_t bytes)
{
    void *memory = NULL;
    GxCuResult result = cuMemHostAlloc(&memory, bytes, 0);
    *address = (guintptr)memory;
    return result;
}

GxCuResult cuMemAllocManaged(GxCuPointer *address, size_t bytes, unsigned flags)
{
    return cuMemAlloc_v2(address, bytes);
}

GxCuResult cuMemFree_v2(GxCuPointer address)
{
    return cuMemFreeHost(GSIZE_TO_POINTER(address));
}

GxCuResult cuMemHostGetDevicePointer_v2(GxCuPointer *address, void *memory, unsigned flags)
{
    *address = (guintptr)memory;
    return 0;
}

GxCuResult cuMemcpyAsync(GxCuPointer to, GxCuPointer from, size_t bytes, void *stream)
{
    memcpy(GSIZE_TO_POINTER(to), GSIZE_TO_POINTER(from), bytes);
    return lasting_error;
}

GxCuResult cuMemcpyHtoD_v2(GxCuPointer to, const void *from, size_t bytes)
{
    return cuMemcpyAsync(to, (guintptr)from, bytes, NULL);
}

GxCuResult cuMemcpyDtoH_v2(void *to, GxCuPointer from, size_t bytes)
{
    return cuMemcpyAsync((guintptr)to, from, bytes, NULL);
}

GxCuResult cuMemsetD32_v2(GxCuPointer address, unsigned word, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned *)GSIZE_TO_POINTER(address))[i] = word;
    return lasting_error;
}

/* Machine code runs on cards of its own generation that are no older. Version 8 of the format moved
 * the target to the flags' second byte. */
static GxCuResult check_cubin(const void *image)
{
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    int target = (int)(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
    return target / 10 == capability_of(card) / 10 && target <= capability_of(card)
               ? 0
               : NO_BINARY_FOR_GPU;
}

/* A compiler names its release in a comment. */
static GxCuResult check_ptx(const char *text)
{
    const char *target = strstr(text, ".target sm_");
    char *release = strstr(text, ", release ");
    long major = release ? strtol(release + strlen(", release "), &release, 10) : 0;
    if (release && 1000 * major + 10 * strtol(release + 1, NULL, 10) > number(0))
        return UNSUPPORTED_PTX_VERSION;
    return target && strtol(target + strlen(".target sm_"), NULL, 10) <= capability_of(card)
               ? 0
               : NO_BINARY_FOR_GPU;
}

GxCuResult cuModuleLoadData(void **module, const void *image)
{
    *module = &card;
    return strncmp(image, ELFMAG, SELFMAG) == 0 ? check_cubin(image) : check_ptx(image);
}

GxCuResult cuModuleUnload(void *module)
{
    return 0;
}

GxCuResult cuModuleGetFunction(void **function, void *module, const char *name)
{
    *function = strcmp(name, "vector_add") == 0 ? &vector_add : &other_kernel;
    return 0;
}

GxCuResult cuFuncGetAttribute(int *value, int attribute, void *function)
{
    *value = attribute == GX_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return 0;
}

static void add_vectors(void **arguments)
{
    const float *a = *(float **)arguments[0], *b = *(float **)arguments[1];
    float *out = *(float **)arguments[2], excess = has_trait("miscounting") ? 1 : 0;
    for (size_t i = 0; i < *(size_t *)arguments[3]; i++)
        out[i] = a[i] + b[i] + excess;
}

/* As on a real card, a watchdog timeout is reported only by a later call, and then by every
 * call. */
GxCuResult cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **arguments, void **extra)
{
    GxCuResult result = lasting_error;
    double ms = THREAD_MS * grid_x * grid_y * grid_z * block_x * block_y * block_z;
    clock_ms += ms;
    if (ms > WATCHDOG_MS && has_trait("watchdog"))
        lasting_error = GX_CUDA_ERROR_LAUNCH_TIMEOUT;
    else if (function == &vector_add)
        add_vectors(arguments);
    return result;
}

GxCuResult cuEventCreate(void **event, unsigned flags)
{
    return cuMemHostAlloc(event, sizeof clock_ms, 0);
}

GxCuResult cuEventDestroy_v2(void *event)
{
    return cuMemFreeHost(event);
}

GxCuResult cuEventRecord(void *event, void *stream)
{
    clock_ms += THREAD_MS;
    *(double *)event = clock_ms;
    return lasting_error;
}

GxCuResult cuEventElapsedTime(float *ms, void *start, void *end)
{
    *ms = (float)(*(double *)end - *(double *)start);
    return lasting_error;
}
