/* The worker: a disposable process that runs points for the runner. */
#pragma once

/* The socket to the runner. Messages do not use standard output, where a kernel's printf goes. */
#define GX_WORKER_FD 3

/* Serves the runner's requests until it closes the socket. `device` is a GPU's id, or GX_CPU_ID for
 * the sandboxed worker that runs the CPU variants and the emulator. */
_Noreturn void gx_worker_main(const char *device);
