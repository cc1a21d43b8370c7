/* A compiled source as a worker gets it, and the way from an operation's arguments to the
 * parameters of a user's kernel. */
#pragma once

#include "core/point.h"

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
    JsonObject *names;      /* an entry or a variable → its name in the image; or NULL */
    GxSignature *signature; /* of a user's file; else NULL */
    char *log;              /* the compiler's, which stays with the runner */
} GxCode;

void gx_code_free(GxCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCode, gx_code_free)

/* The image goes to the end of `blobs`, and the rest into the member "code". */
void gx_code_write(const GxCode *code, JsonObject *object, GPtrArray *blobs);
/* NULL when there is none. */
GxCode *gx_code_read(JsonObject *object, GPtrArray *blobs);

/* `code` may be NULL. */
const char *gx_code_name(const GxCode *code, const char *name);

typedef struct {
    void *addresses[GX_MAX_PORTS]; /* of each parameter, in `bytes` */
    _Alignas(16) char bytes[];
} GxParameters;

/* For a variant that has bindings. Free it with g_free(). */
GxParameters *gx_code_bind(const GxCode *code, const GxPoint *point,
                           const GxKernelValue *arguments);

/* The dynamic shared memory that the job asks for. */
gsize gx_code_shared_bytes(const GxPoint *point, const GxKernelValue *arguments,
                           const GxShape *block);
