/* Handles the signals of faults, in host code and in kernels.
 *
 * Many faults are no mistakes: they open device memory for a kernel, or let the host use a page
 * beside pending work. A mistake gets a finding, and the program then does what it would with a
 * GPU: it goes on, or its launch fails, or it is ended by the signal.
 *
 * The handler calls functions that are not async-signal-safe. That is sound, because a fault
 * interrupts only the code that caused it, and not the allocator or GLib, unless the program is
 * lost in any case. */
#pragma once

/* Call it once, on the main thread. */
void gx_fault_handler_install(void);
