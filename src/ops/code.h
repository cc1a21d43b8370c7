/* Compiled code as the runner sends it to a worker, and the packing of an operation's arguments
 * into the parameters of a user's kernel. */
#pragma once

#include "core/point.h"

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
} GxCode;

void gx_code_free(GxCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCode, gx_code_free)

/* Appends the image to `blobs`, and writes the rest into the member "code" of `object`. */
void gx_code_write(const GxCode *code, JsonObject *object, GPtrArray *blobs);
/* Returns the code that gx_code_write() wrote, or NULL if the object has none. The caller frees
 * it. */
GxCode *gx_code_read(JsonObject *object, GPtrArray *blobs);

/* Returns the symbol in the image for a kernel or a variable, or `name` itself if it is not
 * mangled. `code` may be NULL. */
const char *gx_code_name(const GxCode *code, const char *name);

/* The parameters of a user's kernel, laid out as the kernel expects them. */
typedef struct {
    void *addresses[GX_MAX_PORTS]; /* of each parameter, in `bytes` */
    _Alignas(16) char bytes[];
} GxParameters;

/* Packs the values of the operation's arguments for a variant that has `bindings`. The caller frees
 * the result with g_free(). */
GxParameters *gx_code_bind(const GxCode *code, const GxPoint *point,
                           const GxKernelValue *arguments);

/* Returns the bytes of dynamic shared memory that the job asks for, at this block size. */
gsize gx_code_shared_bytes(const GxPoint *point, const GxKernelValue *arguments,
                           const GxShape *block);
