/* A mock of NVRTC 13, which has no target older than sm_75. It compiles nothing. */
#include "engine/cuda/nvrtc.h"
#include "scenario.h"

#include <unistd.h>

#define INTERNAL_ERROR 11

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

int nvrtcCreateProgram(void **program, const char *source, const char *name, int n_headers,
                       const char *const *headers, const char *const *header_names)
{
    if (has_trait("stuck") && strstr(name, "launches.cu"))
        sleep(60);
    return INTERNAL_ERROR;
}

const char *nvrtcGetErrorString(int result)
{
    return "The stand-in for NVRTC compiles nothing.";
}
