/* What kernels print. As on a GPU, it is held until the host has waited for the kernel. */
#pragma once

#include "cudart/include/gx/launch.h"
#include "cudart/streams/saved-work.h"

#include <stdarg.h>

/* Bracket the run of a grid. */
void gx_device_printf_begin(const GxWorkRun *run, const GxCudaKernel *kernel,
                            const GxCudaConfiguration *configuration);
void gx_device_printf_end(void);

/* printf() for a kernel's thread. Like CUDA's, it returns the number of values in the format. */
int gx_device_printf(const char *format, va_list arguments, const void *caller) G_GNUC_PRINTF(1, 0);

/* Between these two calls, the output of the grids that this host thread runs is appended to a
 * GString, and not held. It is for the grids that a kernel waits for. */
void gx_device_printf_divert(void *text);
void gx_device_printf_restore(void *text);

/* Adds a text, which it takes, to what the calling kernel's thread has printed. */
void gx_device_printf_add(GString *text);

/* Holds a text for standard error, as a part of the output of the grid that ran last. */
void gx_device_printf_hold_error(const char *text);

/* Writes the output of the kernels that the host has waited for. */
void gx_device_printf_flush(void);

/* Reports output that has not been written. Call it when the program ends. */
void gx_device_printf_report_lost(void);
