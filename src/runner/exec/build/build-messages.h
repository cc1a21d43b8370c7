/* Rewrites what g++ and the linker say about a program, where our own words help more. */
#pragma once

#include <glib.h>

/* Names what the emulator does not support, and what is not installed, at its line. `error` may be
 * NULL. */
void gx_build_explain_error(GError **error);
