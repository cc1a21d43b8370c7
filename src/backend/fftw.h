/* FFTW, opened at run time: one plan for a forward complex transform, on every core. */
#pragma once

#include "core/type.h"

typedef struct GxFftw GxFftw;

/* Loads the libraries of both precisions now, if they are installed. */
void gx_fftw_load(void);

/* Planning tries transforms out, and overwrites both arrays. When its time runs out, FFTW keeps the
 * plan that it estimated to be the best. `type` is that of the parts. */
GxFftw *gx_fftw_new(GxType type, int n, void *spare, void *out, double planning_s, GError **error);
void gx_fftw_free(GxFftw *fftw);

/* It outlasts the plan. */
const char *gx_fftw_description(const GxFftw *fftw);

/* The arrays are aligned as those that it was planned with. */
void gx_fftw_run(const GxFftw *fftw, const void *a, void *out);
