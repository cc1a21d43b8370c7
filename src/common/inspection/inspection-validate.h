/* Checks that an inspection, or a list of findings, is safe to show. Both arrive from a process
 * in which the user's code has run. */
#pragma once

#include "common/inspection/inspection.h"

/* Returns NULL if the inspection is valid, or else the name of the first member with a value that
 * no trace can produce. */
const char *gx_inspection_validate(const GxInspection *inspection);

/* Returns whether findings that were read from JSON have all that is needed to show them. */
gboolean gx_findings_are_valid(const GArray *findings);
