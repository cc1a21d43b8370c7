#include "program/files/state-path.h"

#include <glib.h>

char *gx_state_path(const char *name)
{
    return g_build_filename(g_get_user_state_dir(), "gpu-explorer", name, NULL);
}
