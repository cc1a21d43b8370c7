#include "common/util/error.h"

GQuark gx_error_quark(void)
{
    return g_quark_from_static_string("gx-error");
}
