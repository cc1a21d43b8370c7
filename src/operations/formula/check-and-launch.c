#include "engine/operation/operation-impl.h"

/* There is no `check`. The reference is the user's body itself, which only the sandboxed worker may
 * run: see worker/check/reference-run.h. */
const GxOperationImpl gx_formula_impl = {
    .rounding = N_("The same loop in f64 gives other values."),
};
