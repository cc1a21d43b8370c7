// The C++ part of the runtime API for textures: channel descriptions by type, and the texture and
// surface references of older programs.
#ifndef GX_TEXTURES_HPP
#define GX_TEXTURES_HPP

#include "../cuda_texture_types.h"

// The type of a texel's channels.
template <class T, class = void> struct gx_channel {
    typedef T type;
};
template <class T> struct gx_channel<T, decltype(void(T::x))> {
    typedef decltype(T::x) type;
};

// A type that no texture can hold gets cudaChannelFormatKindNone.
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    typedef typename gx_channel<T>::type Channel;
    constexpr int bits = 8 * sizeof(Channel), channels = sizeof(T) / sizeof(Channel);
    if constexpr (!__is_class(Channel) && bits <= 32 && channels <= 4 && channels != 3)
        return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0,
                Channel(0.5) != 0 ? cudaChannelFormatKindFloat
                : Channel(-1) < 0 ? cudaChannelFormatKindSigned
                                  : cudaChannelFormatKindUnsigned};
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf()
{
    return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf1()
{
    return cudaCreateChannelDescHalf();
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf2()
{
    return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf4()
{
    return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}

#ifdef __CUDACC__
// What a fetch returns: the texel's type, or as many floats as it has channels.
template <class T, int FloatChannels> struct gx_fetched {
    typedef T type;
};
template <class T> struct gx_fetched<T, 1> {
    typedef float type;
};
template <class T> struct gx_fetched<T, 2> {
    typedef float2 type;
};
template <class T> struct gx_fetched<T, 4> {
    typedef float4 type;
};

// The rewriter gives `texture<…>` this name, since newer programs have variables called `texture`.
template <class T, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct gx_texture_reference : textureReference {
    typedef typename gx_fetched<T, Mode * sizeof(T) / sizeof(typename gx_channel<T>::type)>::type
        gx_result;

    gx_texture_reference(int is_normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                         cudaTextureAddressMode mode = cudaAddressModeClamp,
                         cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference{is_normalized, filter, {mode, mode, mode}, format, 0, 0}
    {
    }

    // The members count as they are at the fetch, since programs also set them after binding.
    // Returns false if the reference is not bound.
    bool gx_describe(GxTextureObject *object) const
    {
        if (!gx_bound)
            return false;
        *object = *(const GxTextureObject *)gx_bound;
        for (int axis = 0; axis < 3; axis++)
            object->address_modes[axis] = GxAddressMode(addressMode[axis]);
        object->is_normalized |= normalized;
        object->is_filtered = filterMode == cudaFilterModeLinear;
        object->scales_integers = Mode == cudaReadModeNormalizedFloat;
        return true;
    }
};

// The same for `surface<…>`.
template <class T, int Shape = cudaSurfaceType1D> struct gx_surface_reference : surfaceReference {
    operator cudaSurfaceObject_t() const
    {
        return gx_bound;
    }
};

GX_INLINE cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                      const void *memory, size_t bytes = ~0U)
{
    return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, bytes);
}

GX_INLINE cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                      const void *memory, const cudaChannelFormatDesc &format,
                                      size_t bytes = ~0U)
{
    return cudaBindTexture(offset, &reference, memory, &format, bytes);
}

GX_INLINE cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                        const void *memory, size_t width, size_t height,
                                        size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height,
                             pitch);
}

GX_INLINE cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                        const void *memory, const cudaChannelFormatDesc &format,
                                        size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}

GX_INLINE cudaError_t cudaBindTextureToArray(const textureReference &reference,
                                             const cudaArray *array)
{
    return cudaBindTextureToArray(&reference, array, nullptr);
}

GX_INLINE cudaError_t cudaBindTextureToArray(const textureReference &reference,
                                             const cudaArray *array,
                                             const cudaChannelFormatDesc &format)
{
    return cudaBindTextureToArray(&reference, array, &format);
}

GX_INLINE cudaError_t cudaUnbindTexture(const textureReference &reference)
{
    return cudaUnbindTexture(&reference);
}

GX_INLINE cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference,
                                             const cudaArray *array)
{
    return cudaBindSurfaceToArray(&reference, array, nullptr);
}

GX_INLINE cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference,
                                             const cudaArray *array,
                                             const cudaChannelFormatDesc &format)
{
    return cudaBindSurfaceToArray(&reference, array, &format);
}
#endif
#endif
