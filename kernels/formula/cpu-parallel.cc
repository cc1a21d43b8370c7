// Every core takes a share of the loop, and runs it on whole vectors.
// That is right only if no step depends on another.

static void formula(ARRAYS, int n)
{
#pragma omp parallel for simd if (parallel : n >= 8192)
    for (int i = 0; i < n; i++) {
        BODY;
    }
}
