/* The matrix products of one invocation: a @ b, and with three factors also that result @ c. */
#pragma once

#include "engine/operation/operation-impl.h"

typedef struct {
    const void *a, *b;
    void *out;
    int m, n, k;
} GxMatmulProduct;

/* Fills `products`, and returns how many there are. */
static inline guint gx_matmul_chain(const GxInvocation *call, GxMatmulProduct products[2])
{
    const guint64 *size = call->point->size.n;
    int m = (int)size[0], n = (int)size[1], k = (int)size[2];
    void *c = call->arrays[2], *out = call->arrays[3];
    products[0] =
        (GxMatmulProduct){call->arrays[0], call->arrays[1], c ? call->scratch : out, m, n, k};
    products[1] = (GxMatmulProduct){call->scratch, c, out, m, n, n};
    return c ? 2 : 1;
}
