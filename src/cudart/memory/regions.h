/* A region is a run of pages that are opened and closed together, between two margins that are
 * closed. Most allocations have a region to themselves, and end where its last page does, so that a
 * kernel faults when it goes beyond them. Once there are thousands, small ones share regions. */
#pragma once

#include <glib.h>

typedef struct GxRegion GxRegion;
