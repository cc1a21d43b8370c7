/* NVRTC: choosing among the installed versions, and compiling with the one chosen. */
#pragma once

#include "common/device/device.h"
#include "engine/compile/compiler-interface.h"
#include "engine/host/dynamic-library.h"

#define GX_NVRTC_FUNCTIONS(X)                                                                      \
    X(TRUE, int, nvrtcVersion, (int *, int *))                                                     \
    X(TRUE, const char *, nvrtcGetErrorString, (int))                                              \
    X(TRUE, int, nvrtcGetNumSupportedArchs, (int *))                                               \
    X(TRUE, int, nvrtcGetSupportedArchs, (int *))                                                  \
    X(TRUE, int, nvrtcCreateProgram,                                                               \
      (void **, const char *, const char *, int, const char *const *, const char *const *))        \
    X(TRUE, int, nvrtcDestroyProgram, (void **))                                                   \
    X(TRUE, int, nvrtcCompileProgram, (void *, int, const char *const *))                          \
    X(TRUE, int, nvrtcAddNameExpression, (void *, const char *))                                   \
    X(TRUE, int, nvrtcGetLoweredName, (void *, const char *, const char **))                       \
    X(TRUE, int, nvrtcGetProgramLogSize, (void *, size_t *))                                       \
    X(TRUE, int, nvrtcGetProgramLog, (void *, char *))                                             \
    X(TRUE, int, nvrtcGetCUBINSize, (void *, size_t *))                                            \
    X(TRUE, int, nvrtcGetCUBIN, (void *, char *))                                                  \
    X(TRUE, int, nvrtcGetPTXSize, (void *, size_t *))                                              \
    X(TRUE, int, nvrtcGetPTX, (void *, char *))

typedef struct {
    GX_NVRTC_FUNCTIONS(GX_SYMBOL_MEMBER)
} GxNvrtcApi;

/* Opens the NVRTC at `path`, and fills `api`. */
gboolean gx_nvrtc_open(const char *path, GxNvrtcApi *api, GError **error);

#define GX_NVRTC_MAX_TARGETS 64

/* An installed NVRTC. Those that the functions below return last as long as the process. */
typedef struct {
    char *path;
    int major, minor;
    int targets[GX_NVRTC_MAX_TARGETS + 1]; /* 86 for sm_86, ascending, ended by 0 */
} GxNvrtc;

/* Returns what this NVRTC should compile for on such a card and driver: "sm_86" for machine code,
 * "compute_90" for PTX that the driver compiles further, or NULL if it cannot serve them. The
 * caller frees it. */
char *gx_nvrtc_target(const GxNvrtc *nvrtc, int capability, int driver_version);

/* Returns the installed NVRTC that suits the device, or NULL with an error that names the package
 * to install. */
const GxNvrtc *gx_nvrtc_choose(const GxDevice *device, int driver_version, GError **error);

/* Returns an NVRTC of the newest major version that is installed, whichever devices it suits; or
 * NULL. */
const GxNvrtc *gx_nvrtc_any(void);

/* Returns the pip requirement for an NVRTC that suits the device, or NULL if none does. The caller
 * frees it. */
char *gx_nvrtc_package(const GxDevice *device, int driver_version);

/* Returns a new compiler for the device, or NULL. `runner` is the program that it starts with
 * --nvrtc for each compilation. */
GxCompiler *gx_nvrtc_compiler_new(const GxDevice *device, int driver_version, const char *runner,
                                  GError **error);

/* The main function of that child process. Its arguments are the library, the target, the source's
 * name, and then options and the C++ names to look up, which start with &. The source comes on
 * standard input, and a packed GxCompileResult goes to standard output. */
int gx_nvrtc_main(int count, char **arguments);
