/* assert() in a kernel, which ends the launch. */
#pragma once

#include "cudart/include/gx/launch.h"

#include <glib.h>

/* Ends the calling kernel's launch, and does not return. The strings must be static. */
void gx_device_assert_fail(const char *text, const char *file, unsigned line, const char *function);

/* If an assertion has ended the kernel's launch, this reports it and returns TRUE. Call it before
 * the next launch. */
gboolean gx_device_assert_report(const GxCudaKernel *kernel);
