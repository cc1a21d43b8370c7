/* Counts what one warp's access costs: its requests, wavefronts, sectors and cache lines. It also
 * leaves out the loads that NVIDIA's compiler would not repeat in an unrolled loop, and joins the
 * neighbouring accesses of which it would make one wide one. */
#pragma once

#include "common/inspection/memory-request.h"
#include "engine/counter/atomic-contention.h"
#include "engine/counter/block-footprint.h"

typedef struct GxRequestCosts GxRequestCosts;

/* All three must outlive the result. */
GxRequestCosts *gx_request_costs_new(const GxCountedCode *code, GxBlockFootprint *footprint,
                                     GxAtomicContention *contention);
void gx_request_costs_free(GxRequestCosts *costs);

/* Call it where the compiler cannot join an access with those before: at the end of a stretch of
 * straight code, and when another warp takes its turn. */
void gx_request_costs_end_stretch(GxRequestCosts *costs);

/* Adds `weight` times the access to `counts`. Only the request's lanes and offsets need be set, the
 * latter to locations; it is changed. Returns the GxPathStep of its result, or GX_NOTHING. */
int gx_request_costs_add(GxRequestCosts *costs, const GxSite *site, GxMemoryRequest *request,
                         double weight, double counts[GX_N_COUNTS]);
