/* g++ cannot tell host code from device code. This refuses the common cases in which a program
 * mixes them, as nvcc would. */
#pragma once

#include <glib.h>

/* Checks the user's part of a preprocessed source. Fails with a GX_ERROR_COMPILE at the first line
 * that breaks a rule. */
gboolean gx_execution_spaces_check(const char *preprocessed, GError **error);
