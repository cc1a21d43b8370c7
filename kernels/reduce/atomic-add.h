// Cards before sm_60 have no atomicAdd for doubles. This one swaps
// in the new sum, and tries again if another thread came first.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ void atomicAdd(double *address, double value)
{
    unsigned long long *word = (unsigned long long *)address;
    unsigned long long seen = *word, expected;
    do {
        expected = seen;
        double sum = __longlong_as_double(expected) + value;
        seen = atomicCAS(word, expected, __double_as_longlong(sum));
    } while (seen != expected);
}
#endif
