/* What a program's rewritten kernels and variables tell the runtime. It is both C and C++.
 * launch.hpp has the templates that make these calls. */
#ifndef GX_CUDA_LAUNCH_H
#define GX_CUDA_LAUNCH_H

#ifndef GX_PROGRAM
#include "engine/emulator/abi.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    unsigned size, alignment;
    int is_pointer;         /* to data, and not to a function */
    unsigned element_bytes; /* of what it points to; 0 if that is void or not defined */
} GxCudaParameter;

typedef struct GxCudaKernel GxCudaKernel;

/* One kernel, or one instance of a kernel template. It lasts as long as the program. */
struct GxCudaKernel {
    const char *name;            /* as in its definition, without namespace or template arguments */
    const char *pretty_function; /* __PRETTY_FUNCTION__, which has those */
    const char *file;
    int line;
    int source;                  /* the index of the job's source file that it was compiled in */
    const char *parameter_names; /* separated by commas */
    unsigned n_parameters;
    const GxCudaParameter *parameters;
    int max_threads;     /* from __launch_bounds__, or 0 */
    int reads_the_clock; /* the source file's device code calls clock() or clock64() */
    GxRunThreads run;
};

/* What <<<…>>> says. gx_cuda_configure() pushes it on a stack that belongs to the calling thread,
 * since the arguments of a launch may themselves launch kernels. */
typedef struct {
    unsigned grid[3], block[3];
    unsigned long shared_bytes;
    void *stream;
} GxCudaConfiguration;

void gx_cuda_configure(const GxCudaConfiguration *configuration);

/* A call of a kernel's function, by host code or by another kernel, ends here, and pops the
 * configuration. `arguments` has the address of each argument. `caller` is the return address.
 *
 * To find the kernel for a function pointer, as cudaLaunchKernel() must, the runtime sets
 * gx_cuda_describing and calls the pointer with no arguments. The function then stores its kernel
 * in gx_cuda_described, and returns at once. */
void gx_cuda_launch(const GxCudaKernel *kernel, void **arguments, const void *caller);
extern __thread int gx_cuda_describing;
extern __thread const GxCudaKernel *gx_cuda_described;

/* Returns whether the caller is one of a kernel's threads. */
int gx_cuda_is_device_code(void);

typedef enum {
    GX_CUDA_DEVICE_VARIABLE,
    GX_CUDA_CONSTANT_VARIABLE,
    GX_CUDA_MANAGED_VARIABLE,
} GxCudaVariableKind;

/* Called before main() for each `__device__`, `__constant__` and `__managed__` variable at file or
 * namespace scope. They lie among the program's ordinary variables. `name` has no namespace. */
void gx_cuda_register_variable(const char *name, const volatile void *address, unsigned long bytes,
                               GxCudaVariableKind kind);

/* Returns the host's own copy of the `__device__` or `__constant__` variable at this address, or
 * the address itself if it is anything else. With `is_mistake`, using the copy's value is reported.
 */
void *gx_cuda_host_copy(const volatile void *address, int is_mistake);

/* Host code is about to use these bytes, which may be a part of a `__managed__` variable. */
void gx_cuda_use_managed(const volatile void *address, unsigned long bytes);

/* Called before main() for each `__shared__` array of fixed size in a kernel's own body. `kernel`
 * is the kernel's `pretty_function`, and can be compared as a string. */
void gx_cuda_register_shared(const char *kernel, unsigned long bytes);

/* Called before main() if any device code uses the clock, the heap or a texture. A launch may then
 * depend on more than its arguments and the allocations. */
void gx_cuda_register_outside_state(void);

#ifdef __cplusplus
}
#endif
#endif
