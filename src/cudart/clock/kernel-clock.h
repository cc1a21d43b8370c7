/* The cycle counter that clock() and clock64() read in a kernel. It is only plausible: it follows
 * the emulator's real time, and runs ever faster for a thread that does nothing but read it. */
#pragma once

#include <glib.h>

/* Call it before each launch, with the threads in a block. */
void gx_kernel_clock_begin(double threads);

/* Returns the count of cycles for the kernel's thread that calls it. */
long long gx_cuda_clock(void);

/* Returns the most cycles for which a thread of the launch has waited on the counter. */
double gx_kernel_clock_longest_wait(void);
