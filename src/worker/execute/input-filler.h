/* Fills input arrays from a file, a list, an expression or random numbers. The values depend only
 * on the job and the seed, so every worker has the same ones. */
#pragma once

#include "common/job/job.h"
#include "common/job/point.h"

/* Fills the whole of the point's array number `array`. */
void gx_input_fill(void *elements, const GxPoint *point, guint array, const GxJob *job,
                   guint64 seed);

/* The values of one array, for filling it part by part. The job must outlive it. An array that the
 * operation would generate gets random values instead, unless it has a `generate_part`. */
typedef struct GxInputFiller GxInputFiller;

GxInputFiller *gx_input_filler_new(const GxPoint *point, guint array, const GxJob *job,
                                   guint64 seed);
void gx_input_filler_free(GxInputFiller *input);

/* Fills the bytes from `first` up to `end` of the array that starts at `elements`. Both are
 * multiples of an element's size. */
void gx_input_fill_bytes(const GxInputFiller *input, void *elements, gsize first, gsize end);
