/* The picture that is filtered when none is given: a balloon over a mountain lake at sunset. It has
 * smooth areas, sharp edges and ever finer detail, and is the same scene at every size. */
#pragma once

#include <glib.h>

/* Values from 0 to 1. One or two channels are grey; a second or a fourth is alpha, and is 1. */
void gx_landscape_paint(float *pixels, gssize height, gssize width, gssize channels);
