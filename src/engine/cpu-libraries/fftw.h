/* FFTW, opened at run time: its transforms run on every core. */
#pragma once

#include "common/util/element-type.h"

typedef struct GxFftw GxFftw;

/* Loads the library of one precision. The error says what to install. */
gboolean gx_fftw_open(GxType type, GError **error);

/* Loads the libraries of both precisions now, if they are installed. */
void gx_fftw_load(void);

/* Plans a forward complex transform of length `n`, or returns NULL. `type` is that of the real and
 * imaginary parts. Planning tries transforms out, and overwrites both arrays. When `planning_s`
 * runs out, FFTW keeps the plan that it estimated to be the best. */
GxFftw *gx_fftw_new(GxType type, int n, void *spare, void *out, double planning_s, GError **error);
void gx_fftw_free(GxFftw *fftw);

/* Returns FFTW's version. The string outlives the plan. */
const char *gx_fftw_description(const GxFftw *fftw);

/* The arrays must be aligned like those that the plan was made with. */
void gx_fftw_run(const GxFftw *fftw, const void *a, void *out);

/* The strides count elements, which are real or complex numbers. */
typedef struct {
    gssize n, in_stride, out_stride;
} GxFftwAxis;

typedef enum {
    GX_FFTW_FORWARD,
    GX_FFTW_BACKWARD,
    GX_FFTW_FROM_REAL, /* forward; the last axis of the output has n / 2 + 1 elements */
    GX_FFTW_TO_REAL,   /* the reverse of that; it overwrites its input */
} GxFftwKind;

typedef struct {
    GxType type;
    GxFftwKind kind;
    int rank;
    GxFftwAxis axes[3], batch;
} GxFftwTransform;

/* Plans any transform quickly, and runs it once. gx_fftw_open() must have succeeded, and the arrays
 * must not overlap. */
void gx_fftw_transform(const GxFftwTransform *transform, void *in, void *out);
