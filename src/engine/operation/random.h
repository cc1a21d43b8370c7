/* Random numbers that are the same in every run, on any number of cores. */
#pragma once

#include <glib.h>

/* Returns the element `index` of the SplitMix64 sequence that starts at `stream`. It needs none of
 * the elements before. */
static inline guint64 gx_random_bits(guint64 stream, guint64 index)
{
    guint64 bits = stream + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}
