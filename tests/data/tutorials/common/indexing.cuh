#pragma once
#include "limits.h"
#include <stdio.h>

inline void report(const char *text)
{
    puts(text);
}

__device__ inline int globalIndex()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}
