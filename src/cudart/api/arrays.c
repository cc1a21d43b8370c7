/* The runtime API's functions that make CUDA arrays, and copy to and from them. */
#include "cudart/base/call.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/memory/cuda-array.h"

#define FACES 6
/* No card's arrays are longer along an axis. */
#define MAX_SIDE (1 << 17)
#define KNOWN_FLAGS                                                                                \
    (cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather)

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){.x = x, .y = y, .z = z, .w = w, .f = kind};
}

static gboolean is_valid_shape(struct cudaExtent extent, unsigned flags)
{
    gboolean is_layered = (flags & cudaArrayLayered) != 0;
    if (flags & ~KNOWN_FLAGS || extent.width == 0 ||
        MAX(extent.width, MAX(extent.height, extent.depth)) > MAX_SIDE ||
        (is_layered && extent.depth == 0))
        return FALSE;
    if (flags & cudaArrayCubemap)
        return extent.width == extent.height &&
               (is_layered ? extent.depth % FACES == 0 : extent.depth == FACES);
    return is_layered || extent.height > 0 || extent.depth == 0;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned flags)
{
    GX_GPU_CALL(call);
    if (!array || !format || !is_valid_shape(extent, flags))
        return gx_call_return(&call, cudaErrorInvalidValue);
    struct cudaArray model = {
        .texels.size = {(int)extent.width, (int)MAX(extent.height, 1), (int)MAX(extent.depth, 1)},
        .format = *format,
        .extent = extent,
        .flags = flags};
    GxTextureObject *texels = &model.texels;
    if (!gx_texels_set_format(texels, format))
        return gx_call_return(&call, cudaErrorInvalidChannelDescriptor);
    texels->pitch = extent.width * gx_texel_bytes(texels);
    cudaError_t error =
        cudaMalloc((void **)&texels->memory, texels->pitch * texels->size[1] * texels->size[2]);
    if (!error)
        *array = gx_cuda_array_new(&model);
    return gx_call_return_explained(&call, error);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, unsigned flags)
{
    GX_GPU_CALL(call);
    struct cudaExtent extent = {.width = width, .height = height};
    return gx_call_return_explained(&call, cudaMalloc3DArray(array, format, extent, flags));
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    GX_GPU_CALL(call);
    if (!array)
        return cudaSuccess;
    if (!gx_cuda_array_exists(array))
        return gx_call_return(&call, cudaErrorInvalidResourceHandle);
    void *memory = array->texels.memory;
    gx_cuda_array_free(array);
    return gx_call_return_explained(&call, cudaFree(memory));
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t array)
{
    GX_GPU_CALL(call);
    if (!gx_cuda_array_exists(array))
        return gx_call_return(&call, cudaErrorInvalidResourceHandle);
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    GX_GPU_CALL(call);
    return gx_call_return_explained(&call,
                                    cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array));
}

/* One end of a copy: a place in an array, or else ordinary memory. */
typedef struct {
    cudaArray_const_t array;
    size_t x, y;
    const void *memory;
    size_t pitch;
    gboolean is_array;
} End;

#define IN_ARRAY(which, column, row)                                                               \
    (End)                                                                                          \
    {                                                                                              \
        .array = (which), .x = (column), .y = (row), .is_array = TRUE                              \
    }
#define IN_MEMORY(start, row_bytes)                                                                \
    (End)                                                                                          \
    {                                                                                              \
        .memory = (start), .pitch = (row_bytes)                                                    \
    }

/* Sets the memory and the pitch of an end in an array. Returns whether the array holds the box. */
static gboolean locate(End *end, size_t width, size_t height)
{
    if (!end->is_array)
        return TRUE;
    end->memory =
        gx_cuda_array_find_box(end->array, (struct cudaPos){.x = end->x, .y = end->y},
                               (struct cudaExtent){.width = width, .height = height, .depth = 1});
    end->pitch = end->memory ? end->array->texels.pitch : 0;
    return end->memory != NULL;
}

/* `stream` is NULL for a copy that is not asynchronous. */
static cudaError_t copy_rows(GxCall *call, End to, End from, size_t width, size_t height,
                             enum cudaMemcpyKind kind, const cudaStream_t *stream)
{
    if (!locate(&to, width, height) || !locate(&from, width, height))
        return gx_call_return(call, cudaErrorInvalidValue);
    void *target = (void *)to.memory;
    return gx_call_return_explained(
        call, stream
                  ? cudaMemcpy2DAsync(target, to.pitch, from.memory, from.pitch, width, height,
                                      kind, *stream)
                  : cudaMemcpy2D(target, to.pitch, from.memory, from.pitch, width, height, kind));
}

/* Returns whether so many bytes follow a located end, in its row and those below it. */
static gboolean has_room(const End *end, size_t bytes)
{
    return !end->is_array || end->x + bytes <= (end->array->texels.size[1] - end->y) * end->pitch;
}

/* The same for bytes that go on from one row to the next. */
static cudaError_t copy_bytes(GxCall *call, End to, End from, size_t bytes,
                              enum cudaMemcpyKind kind, const cudaStream_t *stream)
{
    if (!locate(&to, 0, 0) || !locate(&from, 0, 0) || !has_room(&to, bytes) ||
        !has_room(&from, bytes))
        return gx_call_return(call, cudaErrorInvalidValue);
    void *target = (void *)to.memory;
    return gx_call_return_explained(
        call, stream ? cudaMemcpyAsync(target, from.memory, bytes, kind, *stream)
                     : cudaMemcpy(target, from.memory, bytes, kind));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_rows(&call, IN_ARRAY(to, x, y), IN_MEMORY(from, pitch), width, height, kind, NULL);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_rows(&call, IN_ARRAY(to, x, y), IN_MEMORY(from, pitch), width, height, kind,
                     &stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_rows(&call, IN_MEMORY(to, pitch), IN_ARRAY(from, x, y), width, height, kind, NULL);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_rows(&call, IN_MEMORY(to, pitch), IN_ARRAY(from, x, y), width, height, kind,
                     &stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_rows(&call, IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, from_x, from_y), width, height,
                     kind, NULL);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_bytes(&call, IN_ARRAY(to, x, y), IN_MEMORY(from, 0), bytes, kind, NULL);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_bytes(&call, IN_ARRAY(to, x, y), IN_MEMORY(from, 0), bytes, kind, &stream);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_bytes(&call, IN_MEMORY(to, 0), IN_ARRAY(from, x, y), bytes, kind, NULL);
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_bytes(&call, IN_MEMORY(to, 0), IN_ARRAY(from, x, y), bytes, kind, &stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_bytes(&call, IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, from_x, from_y), bytes, kind,
                      NULL);
}
