// Reading textures, and reading and writing surfaces, by the rules of "Texture Fetching" in the
// CUDA Programming Guide.

enum gx_texture_shape {
    gx_linear_memory,
    gx_1d,
    gx_2d,
    gx_3d,
    gx_cubemap,
};

// The channels of a texel, as the texture unit delivers them.
union gx_texel {
    int integers[4];
    float floats[4];
};

GX_INLINE int gx_clamp_index(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

// Returns the index of the texel that stands in for this one, or -1 for the border.
GX_INLINE int gx_texel_index(const GxTextureObject *texture, int axis, int index)
{
    int count = texture->size[axis];
    GxAddressMode mode = texture->address_modes[axis];
    if (unsigned(index) < unsigned(count))
        return index;
    if (mode == GX_ADDRESS_BORDER)
        return -1;
    if (mode == GX_ADDRESS_CLAMP || !texture->is_normalized)
        return gx_clamp_index(index, count);
    int period = mode == GX_ADDRESS_WRAP ? count : 2 * count;
    index = (index % period + period) % period;
    return index < count ? index : period - 1 - index;
}

// Returns a coordinate in texels, within the range of an int. A NaN counts as 0.
GX_INLINE float gx_texel_coordinate(const GxTextureObject *texture, int axis, float at)
{
    if (texture->is_normalized)
        at *= texture->size[axis];
    return __builtin_fabsf(at) < 0x1p30f ? at : at > 0 ? 0x1p30f : at < 0 ? -0x1p30f : 0;
}

// Returns NULL for the border.
GX_INLINE char *gx_texel_at(const GxTextureObject *texture, int x, int y, int z)
{
    if ((x | y | z) < 0)
        return nullptr;
    return texture->memory + (size_t(z) * texture->size[1] + y) * texture->pitch +
           size_t(x) * (texture->channels * texture->channel_bytes);
}

GX_INLINE float gx_half_bits_to_float(unsigned bits)
{
    unsigned magnitude = (bits & 0x7fff) << 13, sign = (bits & 0x8000) << 16;
    float value = magnitude >= 0x7c00 << 13 ? gx_bits<float>(magnitude | 0x7f800000)
                                            : gx_bits<float>(magnitude) * 0x1p112f;
    return gx_bits<float>(gx_bits<unsigned>(value) | sign);
}

GX_INLINE gx_texel gx_decode_texel(const GxTextureObject *texture, const char *at)
{
    gx_texel texel = {};
    int bytes = texture->channel_bytes;
    bool is_signed = texture->kind == GX_CHANNEL_SIGNED;
    for (int i = 0; i < texture->channels; i++) {
        if (!at) {
            texel.floats[i] = texture->border[i];
            continue;
        }
        int value = bytes == 4 ? ((const int *)at)[i]
                    : bytes == 2
                        ? is_signed ? ((const short *)at)[i] : ((const unsigned short *)at)[i]
                    : is_signed ? ((const signed char *)at)[i]
                                : ((const unsigned char *)at)[i];
        if (bytes < 4 && texture->kind == GX_CHANNEL_FLOAT)
            texel.floats[i] = gx_half_bits_to_float(value);
        else if (bytes < 4 && texture->scales_integers)
            texel.floats[i] = max(value / float((1 << (8 * bytes - is_signed)) - 1), -1.0f);
        else
            texel.integers[i] = value;
    }
    return texel;
}

// Finds the face of a cubemap that a direction points to, and the coordinates on that face.
GX_INLINE int gx_cubemap_face(float *at)
{
    float x = at[0], y = at[1], z = at[2];
    float ax = __builtin_fabsf(x), ay = __builtin_fabsf(y), az = __builtin_fabsf(z);
    int axis = ax > ay && ax > az ? 0 : ay > az ? 1 : 2;
    float major = __builtin_fabsf(at[axis]), sign = at[axis] < 0 ? -1 : 1;
    at[0] = ((axis == 0 ? -sign * z : axis == 1 ? x : sign * x) / major + 1) / 2;
    at[1] = ((axis == 1 ? sign * z : -y) / major + 1) / 2;
    return 2 * axis + (sign < 0);
}

// The weights have eight bits after the point. If the texels hold floats, `float_channels` may say
// how many to read, which spares decoding them; or else it is 0.
GX_INLINE gx_texel gx_filter_texels(const GxTextureObject *texture, int axes, const float *at,
                                    int layer, int float_channels = 0)
{
    int indices[3][2] = {{}, {}, {layer}};
    float weights[3][2] = {{1}, {1}, {1}};
#pragma GCC unroll 3
    for (int axis = 0; axis < axes; axis++) {
        float centre = gx_texel_coordinate(texture, axis, at[axis]) - 0.5f;
        float first = __builtin_floorf(centre);
        weights[axis][1] = __builtin_floorf((centre - first) * 256 + 0.5f) / 256;
        weights[axis][0] = 1 - weights[axis][1];
        for (int i = 0; i < 2; i++)
            indices[axis][i] = gx_texel_index(texture, axis, int(first) + i);
    }

    gx_texel sum = {};
#pragma GCC unroll 8
    for (int corner = 0; corner < 1 << axes; corner++) {
        int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        float weight = weights[0][i] * weights[1][j] * weights[2][k];
        if (weight == 0)
            continue;
        const char *stored = gx_texel_at(texture, indices[0][i], indices[1][j], indices[2][k]);
        gx_texel decoded = float_channels ? gx_texel{} : gx_decode_texel(texture, stored);
        const float *values = !float_channels ? decoded.floats
                              : stored        ? (const float *)stored
                                              : texture->border;
        for (int channel = 0; channel < (float_channels ? float_channels : 4); channel++)
            sum.floats[channel] += weight * values[channel];
    }
    return sum;
}

// Where a texture is read. In linear memory, `layer` is the index.
struct gx_texture_place {
    gx_texture_shape shape;
    float at[3];
    int layer;
};

// Turns a direction into a place on a face, and brings the layer within the texture.
GX_INLINE gx_texture_place gx_place_in(const GxTextureObject *texture, gx_texture_shape shape,
                                       float x, float y, float z, int layer)
{
    gx_texture_place place = {shape, {x, y, z}, layer};
    if (shape == gx_cubemap) {
        int face = gx_cubemap_face(place.at);
        layer = 6 * gx_clamp_index(layer, texture->size[2] / 6) + face;
        place.shape = gx_2d;
    }
    if (shape != gx_linear_memory)
        place.layer = gx_clamp_index(layer, texture->size[2]);
    return place;
}

// Returns NULL for the border.
GX_INLINE const char *gx_nearest_texel(const GxTextureObject *texture, gx_texture_place place)
{
    if (place.shape == gx_linear_memory)
        return gx_texel_at(texture, place.layer < texture->size[0] ? place.layer : -1, 0, 0);
    int indices[3] = {0, 0, place.layer};
    for (int axis = 0; axis < place.shape; axis++)
        indices[axis] = gx_texel_index(
            texture, axis,
            int(__builtin_floorf(gx_texel_coordinate(texture, axis, place.at[axis]))));
    return gx_texel_at(texture, indices[0], indices[1], indices[2]);
}

// Returns whether a texel is stored just as a result with such channels is.
GX_INLINE bool gx_is_stored_as(const GxTextureObject *texture, int channels, int channel_bytes)
{
    return channel_bytes == texture->channel_bytes && channels <= texture->channels;
}

#ifdef GX_TRACED
#define GX_CONVERTER GX_INLINE
#else
#define GX_CONVERTER static __attribute__((noinline, unused, no_sanitize("thread")))
#endif

// Does every kind of read. It is kept out of the caller, which has the commonest kind inline.
GX_CONVERTER void gx_convert_texel(void *result, int channels, int channel_bytes,
                                   const GxTextureObject *texture, gx_texture_place place)
{
    gx_texel texel = texture->is_filtered && place.shape != gx_linear_memory
                         ? gx_filter_texels(texture, place.shape, place.at, place.layer)
                         : gx_decode_texel(texture, gx_nearest_texel(texture, place));
    for (int i = 0; i < channels; i++) {
        if (channel_bytes == 4)
            ((int *)result)[i] = texel.integers[i];
        else if (channel_bytes == 2)
            ((short *)result)[i] = short(texel.integers[i]);
        else
            ((char *)result)[i] = char(texel.integers[i]);
    }
}

#ifdef GX_COUNTED
// The counter must see a load from the texture's memory, so the nearest texel stands in for a
// filtered value. With `pure`, a fetch that is repeated or unused is dropped, as on a GPU.
__attribute__((pure)) GX_HARDWARE const void *gx_texel_address(int channels, int channel_bytes,
                                                               const GxTextureObject *texture,
                                                               gx_texture_shape shape, float x,
                                                               float y, float z, int layer)
{
    alignas(16) static gx_texel converted;
    gx_texture_place place = gx_place_in(texture, shape, x, y, z, layer);
    const char *nearest = gx_nearest_texel(texture, place);
    if (nearest && gx_is_stored_as(texture, channels, channel_bytes))
        return nearest;
    gx_convert_texel(&converted, channels, channel_bytes, texture, place);
    return &converted;
}
#else
GX_HARDWARE void gx_read_texel(void *result, int channels, int channel_bytes,
                               const GxTextureObject *texture, gx_texture_shape shape, float x,
                               float y, float z, int layer)
{
    gx_texture_place place = gx_place_in(texture, shape, x, y, z, layer);
    const char *nearest = texture->is_filtered ? nullptr : gx_nearest_texel(texture, place);
    if (nearest && gx_is_stored_as(texture, channels, channel_bytes))
        __builtin_memcpy(result, nearest, channels * channel_bytes);
    else
        gx_convert_texel(result, channels, channel_bytes, texture, place);
}
#endif

template <class T, class = void> constexpr int gx_channel_bytes = sizeof(T);
template <class T> constexpr int gx_channel_bytes<T, decltype(void(T::x))> = sizeof(T::x);

template <class T, gx_texture_shape shape>
static __attribute__((noinline, no_sanitize("thread"))) T
gx_filter_floats(const GxTextureObject *texture, float x, float y, float z, int layer)
{
    gx_texture_place place = gx_place_in(texture, shape, x, y, z, layer);
    return gx_bits<T>(gx_filter_texels(texture, place.shape, place.at, place.layer, sizeof(T) / 4));
}

template <class T, gx_texture_shape shape>
GX_INLINE T gx_fetch(const GxTextureObject *texture, float x, float y, float z, int layer)
{
    constexpr int bytes = gx_channel_bytes<T>, channels = sizeof(T) / bytes;
    static_assert(bytes <= 4 && channels <= 4 && channels != 3,
                  "a texture gives 1, 2 or 4 numbers of at most 32 bits; read a double as an int2");
#ifdef GX_COUNTED
    return *(const T *)gx_texel_address(channels, bytes, texture, shape, x, y, z, layer);
#else
#ifndef GX_TRACED
    if constexpr (bytes == 4 && shape != gx_linear_memory)
        if (texture->is_filtered && gx_is_stored_as(texture, channels, bytes))
            return gx_filter_floats<T, shape>(texture, x, y, z, layer);
#endif
    T texel;
    gx_read_texel(&texel, channels, bytes, texture, shape, x, y, z, layer);
    return texel;
#endif
}

#define GX_LIST(...) __VA_ARGS__

// Defines a function's two forms for objects, and its form for the references of whole programs.
#define GX_TEXTURE_FUNCTION(name, parameters, shape, ...)                                          \
    template <class T> GX_INLINE T name(cudaTextureObject_t texture, GX_LIST parameters)           \
    {                                                                                              \
        return gx_fetch<T, shape>((const GxTextureObject *)texture, __VA_ARGS__);                  \
    }                                                                                              \
    template <class T>                                                                             \
    GX_INLINE void name(T *result, cudaTextureObject_t texture, GX_LIST parameters)                \
    {                                                                                              \
        *result = gx_fetch<T, shape>((const GxTextureObject *)texture, __VA_ARGS__);               \
    }                                                                                              \
    template <class Reference, class T = typename Reference::gx_result>                            \
    GX_INLINE T name(const Reference &reference, GX_LIST parameters)                               \
    {                                                                                              \
        GxTextureObject texture;                                                                   \
        return reference.gx_describe(&texture) ? gx_fetch<T, shape>(&texture, __VA_ARGS__) : T();  \
    }

GX_TEXTURE_FUNCTION(tex1Dfetch, (int x), gx_linear_memory, 0, 0, 0, x)
GX_TEXTURE_FUNCTION(tex1D, (float x), gx_1d, x, 0, 0, 0)
GX_TEXTURE_FUNCTION(tex2D, (float x, float y), gx_2d, x, y, 0, 0)
GX_TEXTURE_FUNCTION(tex3D, (float x, float y, float z), gx_3d, x, y, z, 0)
GX_TEXTURE_FUNCTION(tex1DLayered, (float x, int layer), gx_1d, x, 0, 0, layer)
GX_TEXTURE_FUNCTION(tex2DLayered, (float x, float y, int layer), gx_2d, x, y, 0, layer)
GX_TEXTURE_FUNCTION(texCubemap, (float x, float y, float z), gx_cubemap, x, y, z, 0)
GX_TEXTURE_FUNCTION(texCubemapLayered, (float x, float y, float z, int layer), gx_cubemap, x, y, z,
                    layer)

enum cudaSurfaceBoundaryMode {
    cudaBoundaryModeZero,
    cudaBoundaryModeClamp,
    cudaBoundaryModeTrap,
};

#ifdef GX_PROGRAM
extern "C" void gx_cuda_fail_surface_access(const GxTextureObject *surface, int bytes, int x, int y,
                                            int z);
#else
#define gx_cuda_fail_surface_access(...) __builtin_trap()
#endif

// `x` counts bytes. Returns NULL for an access that is left out.
GX_HARDWARE void *gx_surface_address(cudaSurfaceObject_t object, int bytes, int x, int y, int z,
                                     cudaSurfaceBoundaryMode mode)
{
    const GxTextureObject *surface = (const GxTextureObject *)object;
    int places = surface->size[0] * surface->channels * surface->channel_bytes - bytes + 1;
    int inner_x = gx_clamp_index(x, places), inner_y = gx_clamp_index(y, surface->size[1]),
        inner_z = gx_clamp_index(z, surface->size[2]);
    bool is_inside = inner_x == x && inner_y == y && inner_z == z;
    if (x % bytes != 0 || (!is_inside && mode == cudaBoundaryModeTrap))
        gx_cuda_fail_surface_access(surface, bytes, x, y, z);
    if (places <= 0 || (!is_inside && mode == cudaBoundaryModeZero))
        return nullptr;
    return gx_texel_at(surface, 0, inner_y, inner_z) + inner_x;
}

#define GX_SURFACE_FUNCTIONS(name, parameters, ...)                                                \
    template <class T>                                                                             \
    GX_INLINE void name##read(T *result, cudaSurfaceObject_t surface, GX_LIST parameters,          \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)                 \
    {                                                                                              \
        const T *at = (const T *)gx_surface_address(surface, sizeof(T), __VA_ARGS__, mode);        \
        *result = at ? *at : T();                                                                  \
    }                                                                                              \
    template <class T>                                                                             \
    GX_INLINE T name##read(cudaSurfaceObject_t surface, GX_LIST parameters,                        \
                           cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)                    \
    {                                                                                              \
        const T *at = (const T *)gx_surface_address(surface, sizeof(T), __VA_ARGS__, mode);        \
        return at ? *at : T();                                                                     \
    }                                                                                              \
    template <class T>                                                                             \
    GX_INLINE void name##write(T value, cudaSurfaceObject_t surface, GX_LIST parameters,           \
                               cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)                \
    {                                                                                              \
        if (T *at = (T *)gx_surface_address(surface, sizeof(T), __VA_ARGS__, mode))                \
            *at = value;                                                                           \
    }

GX_SURFACE_FUNCTIONS(surf1D, (int x), x, 0, 0)
GX_SURFACE_FUNCTIONS(surf2D, (int x, int y), x, y, 0)
GX_SURFACE_FUNCTIONS(surf3D, (int x, int y, int z), x, y, z)
GX_SURFACE_FUNCTIONS(surf1DLayered, (int x, int layer), x, 0, layer)
GX_SURFACE_FUNCTIONS(surf2DLayered, (int x, int y, int layer), x, y, layer)
GX_SURFACE_FUNCTIONS(surfCubemap, (int x, int y, int face), x, y, face)
GX_SURFACE_FUNCTIONS(surfCubemapLayered, (int x, int y, int face), x, y, face)
