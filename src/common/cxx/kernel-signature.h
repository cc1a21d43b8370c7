/* The signature of a user's kernel: its parameters, the device variables that it uses, and what its
 * file says about launching it. A signature does not change once it is made. */
#pragma once

#include "common/json/json.h"
#include "common/util/element-type.h"
#include "common/util/for-each.h"

#define GX_MAX_KERNEL_PARAMS 64
/* CUDA's limit on all of a kernel's parameters together. */
#define GX_MAX_PARAMETER_BYTES 4096

typedef enum {
    GX_PARAM_SCALAR,
    GX_PARAM_ARRAY,
    GX_PARAM_CONSTANT, /* a `__constant__` variable */
    GX_PARAM_GLOBAL,   /* a `__device__` variable */
} GxKernelParamKind;

/* A parameter or device variable that needs a value. A struct that is passed by value has one of
 * these for each member. */
typedef struct {
    char *name;     /* n, or matrix.width */
    char *declared; /* its type: const float4 * */
    GxKernelParamKind kind;
    GxType type;
    gint64 width; /* numbers of that type in an element: 4 for float4 */
    gboolean is_const;
    gboolean is_assigned; /* the kernel's source stores to it */
    gboolean is_bool;
    gboolean is_opaque; /* its elements mix types, and are shown as bytes */
    gint64 offset;      /* in bytes, within the packed parameters */
    GxShape shape;      /* of a variable, its width included */
} GxKernelParam;

/* How the file's host code launches the kernel. What is not known is 0. */
typedef struct {
    GxShape block;
    gboolean has_one_block;
    /* The dynamic shared memory is the larger of these two. */
    gint64 shared_bytes;
    gint64 shared_bytes_per_thread;
} GxHostLaunch;

typedef struct {
    char *kernel;        /* as C++ names it: ns::scale<float> */
    gboolean is_generic; /* it is written in terms of `real`, which the run's type sets */
    gboolean has_main;   /* the file has a `main` or launches a kernel; that code is not run */
    gint64 max_threads;  /* threads per block that its `__launch_bounds__` allow; 0 without them */
    GArray *params;      /* GxKernelParam: the parameters in order, then the variables */
    GArray *offsets;     /* guint: where each C++ parameter starts */

    GxHostLaunch launch;
    gboolean has_dynamic_shared;  /* it uses an `extern __shared__` array */
    gboolean has_grid_stride;     /* a grid-stride loop makes it right with any grid along x */
    gboolean ignores_block_index; /* every block of a grid would do the same */
    gboolean is_launched_once;    /* it replaces all the kernels of the built-in variant */
} GxSignature;

GxSignature *gx_signature_new(const char *kernel);
GxSignature *gx_signature_ref(GxSignature *signature);
void gx_signature_unref(GxSignature *signature);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxSignature, gx_signature_unref)

#define FOR_EACH_PARAM(param, signature) GX_FOR_ALL (GxKernelParam, param, (signature)->params)

static inline gboolean gx_param_is_variable(const GxKernelParam *param)
{
    return param->kind >= GX_PARAM_CONSTANT;
}

/* Returns NULL if there is none of that name. The result belongs to the signature. */
const GxKernelParam *gx_signature_find_param(const GxSignature *signature, const char *name);

/* Returns a declaration such as "const float *a". The caller frees it. */
char *gx_param_to_string(const GxKernelParam *param);

JsonObject *gx_signature_to_json(const GxSignature *signature);
GxSignature *gx_signature_from_json(JsonObject *object, GError **error);
