#include "ops/host.h"

#include <glib/gi18n.h>

/* There is no `check`. The reference is the user's body itself, which only the sandboxed worker may
 * run: see worker/witness.h. */
const GxHostOperation gx_formula_host = {
    .rounding = N_("The same loop in f64 gives other values."),
};
