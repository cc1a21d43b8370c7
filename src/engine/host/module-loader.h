/* Host code that was compiled at run time, loaded from memory. No file is needed, so this works in
 * the sandboxed worker and with a cache that is read-only or mounted noexec. */
#pragma once

#include <glib.h>

typedef struct GxModule GxModule;

/* Loads a shared library from its bytes. Returns NULL on failure. */
GxModule *gx_module_load(GBytes *image, GError **error);
void gx_module_free(GxModule *module);

/* Returns the address of an exported symbol, or NULL. */
void *gx_module_symbol(GxModule *module, const char *name);

typedef struct {
    guintptr start, thread_local_start; /* the latter is 0 until the calling thread has used it */
    gsize bytes, thread_local_bytes;
} GxModuleLayout;

/* Returns where the module's code and variables are. */
GxModuleLayout gx_module_layout(GxModule *module);

typedef struct {
    char *start;
    gsize bytes;
} GxModuleRange;

/* These two are about whichever loaded module has `code`. They return all its variables that can be
 * written, and the calling thread's copy of its thread-local ones. */
GxModuleRange gx_module_writable_range(const void *code);
GxModuleRange gx_module_thread_storage(const void *code);

/* Returns the address of an exported variable and sets `bytes` to its size; or returns NULL. */
void *gx_module_variable(GxModule *module, const char *name, gsize *bytes);
