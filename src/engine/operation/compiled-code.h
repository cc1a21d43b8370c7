/* Compiled code as the runner sends it to a worker, and the packing of an operation's arguments
 * into the parameters of a user's kernel. */
#pragma once

#include "common/job/point.h"

/* The value of one kernel argument. */
typedef union {
    const void *array;
    int i32;
    size_t size;
    float f32;
    double f64;
    guint64 texture;
} GxKernelValue;

typedef struct {
    GBytes *image;
    JsonObject *names;      /* a kernel or a variable → its symbol in the image; or NULL */
    GxSignature *signature; /* of a user's file; else NULL */
    char *log;              /* the compiler's messages, which are not sent to the worker */
    double compile_ms;      /* that it took the runner to compile it, or to find it in the cache */
} GxCompiledCode;

/* The copy shares only what any thread may use. */
GxCompiledCode *gx_compiled_code_copy(const GxCompiledCode *code);
void gx_compiled_code_free(GxCompiledCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCompiledCode, gx_compiled_code_free)

/* Appends the image to `blobs`, and writes the rest into the member "code" of `object`. */
void gx_compiled_code_write(const GxCompiledCode *code, JsonObject *object, GPtrArray *blobs);
/* Returns the code that gx_compiled_code_write() wrote, or NULL if the object has none. The caller
 * frees it. */
GxCompiledCode *gx_compiled_code_read(JsonObject *object, GPtrArray *blobs);

/* Returns the symbol in the image for a kernel or a variable, or `name` itself if it is not
 * mangled. `code` may be NULL. */
const char *gx_compiled_code_symbol(const GxCompiledCode *code, const char *name);

/* The parameters of a user's kernel, laid out as the kernel expects them. */
typedef struct {
    void *addresses[GX_MAX_KERNEL_PARAMS]; /* of each parameter, in `bytes` */
    _Alignas(16) char bytes[];
} GxPackedArgs;

/* Packs the values of the operation's arguments for a variant that has `bindings`. The caller frees
 * the result with g_free(). */
GxPackedArgs *gx_compiled_code_pack_args(const GxCompiledCode *code, const GxPoint *point,
                                         const GxKernelValue *arguments);

/* Returns the bytes of dynamic shared memory that the job asks for, at this block size. */
gsize gx_dynamic_shared_bytes(const GxPoint *point, const GxKernelValue *arguments,
                              const GxShape *block);

/* A user's kernel is exported by a number. This replaces such a number with the kernel's name, in
 * a new string. `kernel` may point to NULL. */
void gx_compiled_code_restore_name(const GxCompiledCode *code, char **kernel);
