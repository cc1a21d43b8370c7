#include "common/util/error.h"

G_DEFINE_QUARK(gx_error, gx_error)
