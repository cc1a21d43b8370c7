// run: --size 4 --arg data=iota --arg factor=0.1 --arg n=size
// expect: data = 3 3.1 3.2 3.3
constexpr int BIAS = 3;

template <typename T, int Bias> __global__ void affine(T *data, T factor, size_t n)
{
    size_t i = threadIdx.x;
    if (i < n)
        data[i] = data[i] * factor + Bias;
}

template __global__ void affine<double, BIAS>(double *, double, size_t);

int main()
{
    affine<double, BIAS><<<1, 4>>>(nullptr, 0.1, 4);
}
