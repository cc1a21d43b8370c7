/* A mock of NVRTC 13, which has no target older than sm_75. It compiles nothing. */
#include "engine/cuda/nvrtc.h"

#define PROTOTYPE(required, result, name, parameters) result name parameters;
GX_NVRTC_FUNCTIONS(PROTOTYPE)

static const int targets[] = {75, 80, 86, 90};

int nvrtcVersion(int *major, int *minor)
{
    *major = 13;
    *minor = 0;
    return 0;
}

int nvrtcGetNumSupportedArchs(int *count)
{
    *count = G_N_ELEMENTS(targets);
    return 0;
}

int nvrtcGetSupportedArchs(int *supported)
{
    memcpy(supported, targets, sizeof targets);
    return 0;
}

const char *nvrtcGetErrorString(int result)
{
    return "The stand-in for NVRTC compiles nothing.";
}
