#include "ops/host.h"

#include <glib/gi18n.h>

/* Its reference is the body itself, which only the confined worker may run: see worker/witness.h.
 */
const GxHostOperation gx_formula_host = {
    .rounding = N_("The same loop in f64 gives other values."),
};
