/* The picture that is filtered when none is given: a balloon over a mountain lake at sunset. It has
 * smooth areas, sharp edges and ever finer detail, and is the same scene at every size. */
#pragma once

#include <glib.h>

/* Fills `pixels` with values from 0 to 1. With one or two channels the picture is grey. A second or
 * a fourth channel is alpha, and is 1. */
void gx_default_picture_paint(float *pixels, gssize height, gssize width, gssize channels);
