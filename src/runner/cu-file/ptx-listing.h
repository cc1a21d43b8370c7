/* Reads a kernel's use of registers and memory, and its PTX, from NVRTC's output. */
#pragma once

#include "common/json/json.h"
#include "engine/compile/compiler-interface.h"

/* Adds the members of a "listing" in docs/user/formats.md, for the first entry that was compiled.
 * Each line of PTX is linked to its line in `file`. */
void gx_ptx_listing_write(const GxCompileResult *compiled, const char *file, JsonObject *object);

/* Adds only the registers and the memory of `entry`. They are null if the log does not have
 * them. */
void gx_ptx_listing_write_resources(const char *log, const char *entry, JsonObject *object);
