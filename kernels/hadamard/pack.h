// 16 bytes of elements, which one instruction loads or stores.
constexpr int WIDTH = 16 / sizeof(real);

struct __align__(16) Pack
{
    real v[WIDTH];
};

__device__ Pack operator*(Pack x, Pack y)
{
    for (int j = 0; j < WIDTH; j++)
        x.v[j] *= y.v[j];
    return x;
}

// Element i of the product, in arrays of reals or of Packs.
template <class T>
__device__ void multiply(const real *a, const real *b, const real *c,
                         real *out, size_t i)
{
    T product = ((const T *)a)[i] * ((const T *)b)[i];
    if (FACTORS == 3)
        product = product * ((const T *)c)[i];
    ((T *)out)[i] = product;
}
