/* FFTW, opened at run time: one plan for a forward complex transform, on every core. */
#pragma once

#include "common/util/element-type.h"

typedef struct GxFftw GxFftw;

/* Loads the libraries of both precisions now, if they are installed. */
void gx_fftw_load(void);

/* Plans a transform of length `n`, or returns NULL. `type` is that of the real and imaginary parts.
 * Planning tries transforms out, and overwrites both arrays. When `planning_s` runs out, FFTW keeps
 * the plan that it estimated to be the best. */
GxFftw *gx_fftw_new(GxType type, int n, void *spare, void *out, double planning_s, GError **error);
void gx_fftw_free(GxFftw *fftw);

/* Returns FFTW's version. The string outlives the plan. */
const char *gx_fftw_description(const GxFftw *fftw);

/* The arrays must be aligned like those that the plan was made with. */
void gx_fftw_run(const GxFftw *fftw, const void *a, void *out);
