/* Host code that was compiled at run time, loaded from memory. No file is needed, so this works in
 * a confined worker and with a cache that is read-only or mounted noexec. */
#pragma once

#include <glib.h>

typedef struct GxModule GxModule;

GxModule *gx_module_load(GBytes *image, GError **error);
void gx_module_free(GxModule *module);

void *gx_module_symbol(GxModule *module, const char *name);

/* A variable and its size, or NULL. */
void *gx_module_variable(GxModule *module, const char *name, gsize *bytes);
