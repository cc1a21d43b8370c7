/* Prints an inspection as text, for the command `inspect`. */
#pragma once

#include "common/inspection/inspection.h"

void gx_cli_print_inspection(const GxInspection *inspection, gboolean is_first);
