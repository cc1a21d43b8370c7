/* With a GPU, the name of a `__device__` or `__constant__` variable stands in host code for a
 * separate copy, and a `__managed__` variable has a kernel's result only after a wait. This passes
 * host code's uses of such names through the runtime: see cudart/memory/host-variables.h. */
#pragma once

#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

/* `marked` has the text's GxMarked. A name is left alone wherever it might be declared anew. */
void gx_rewrite_host_uses(GxEdits *edits, const GArray *marked);
