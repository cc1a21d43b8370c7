// run: --grid 2 --block 4 --arg out=zeros[8]
// expect: out = 0 1 2 3 4 5 5 5
#include "../common/not-shipped.h"
#include "common/indexing.cuh"
#include "common/limits.h"

__global__ void clampIndices(int *out)
{
    out[globalIndex()] = min(globalIndex(), (int)LIMIT);
}
