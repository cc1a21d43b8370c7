/* The errors that a launch leaves behind, which a program learns of only by asking. One that the
 * program fetches becomes a remark, and one that it never fetches becomes a finding. Any thread may
 * call these functions. */
#pragma once

#include "cudart/base/findings.h"
#include "cudart/include/driver_types.h"

/* Notes the error. `reason` is in both the remark and the finding, and `advice` only in the latter.
 * Both are whole sentences. */
void gx_unchecked_error_add(cudaError_t error, GxFindingKind kind, GxCallSite site,
                            const char *reason, const char *advice);

void gx_unchecked_error_fetched(cudaError_t error);

/* Reports those that have not been fetched. Call it when the program ends. */
void gx_unchecked_errors_report(void);
